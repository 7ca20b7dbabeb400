from ..torch.graph import *  # noqa: F403
