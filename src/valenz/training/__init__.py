"""Learning a model. Only this package imports PyTorch."""
