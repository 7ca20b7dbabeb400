from ..torch.symbolic import *  # noqa: F403
