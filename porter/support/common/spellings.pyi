from ..torch.spellings import *  # noqa: F403
