"""Models, training and ranking: arrays in, arrays out. It needs only numpy, torch and safetensors."""
