from ..torch.updates import *  # noqa: F403
