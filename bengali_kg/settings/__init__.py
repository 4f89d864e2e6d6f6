"""The settings: their one model, their layers, and what a search makes of them."""
