"""The `tuned` way to train: a softmax over negatives that a whole batch shares."""
