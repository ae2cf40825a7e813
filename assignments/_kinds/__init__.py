"""Answer kinds, a module each. A new kind subclasses `base.Kind` and needs no other change to be marked."""
