"""Answer kinds, a module each. No code outside this package asks which kind it holds."""
