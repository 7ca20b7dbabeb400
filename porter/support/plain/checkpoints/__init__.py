"""Object-based checkpoints: variables are found by the attributes that lead to them."""
