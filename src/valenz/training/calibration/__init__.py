"""Calibrates a model on sentences that it has not learnt from. It needs no PyTorch."""
