"""Generalised space-time autoregression of spatial order 1, shared by `gstar-sur` and `nn-gstar-sur`."""
