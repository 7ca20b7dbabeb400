from ..torch.recurrent_kernels import *  # noqa: F403
