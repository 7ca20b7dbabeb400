from ..torch.native import *  # noqa: F403
