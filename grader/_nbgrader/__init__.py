"""What is shared with stock nbgrader: its gradebook, and the hooks that a course's configuration names."""
