import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

images = np.random.randn(8, 6, 6, 2).astype("float32")
targets = np.random.randn(8, 3).astype("float32")


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(2, 8, 3, padding=1)
        self.dense = nn.Linear(8, 3)
        for layer in (self.conv, self.dense):
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, x):
        x = x.permute(0, 3, 1, 2)
        x = self.conv(x)
        x = F.relu(x)
        pooled = x.mean(dim=(2, 3))
        return self.dense(F.dropout(pooled, 0.25))


net = Net()
optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
for step in range(4):
    loss = F.mse_loss(net(torch.tensor(images)), torch.tensor(targets))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step loss: {loss.item():.6f}")
