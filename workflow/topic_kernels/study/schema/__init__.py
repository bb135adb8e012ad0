"""The config as typed models, which declare each key once. config/README.md explains them."""
