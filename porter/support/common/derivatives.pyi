from ..torch.derivatives import *  # noqa: F403
