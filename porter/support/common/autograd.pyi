from ..torch.autograd import *  # noqa: F403
