"""Python callbacks and ground tasks, each as a Space."""
