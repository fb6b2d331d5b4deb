"""The feed-forward network and its two trainers, shared by `bp-rvm` and `nn-gstar-sur`."""
