"""The pages. Each draws what `grader._site` hands it, and decides nothing."""
