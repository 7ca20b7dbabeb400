from ..torch.collectives import *  # noqa: F403
