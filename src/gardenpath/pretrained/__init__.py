"""Pretrained encoders: frozen ones, which run without PyTorch, and fine-tuned ones."""
