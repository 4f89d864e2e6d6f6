"""Models, training and ranking: arrays in, arrays out. It needs only numpy and torch, and safetensors to save."""
