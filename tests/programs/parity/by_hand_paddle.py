import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn

images = np.random.randn(8, 6, 6, 2).astype("float32")
targets = np.random.randn(8, 3).astype("float32")


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2D(2, 8, 3, padding=1, weight_attr=nn.initializer.XavierUniform())
        self.dense = nn.Linear(8, 3)

    def forward(self, x):
        x = x.transpose([0, 3, 1, 2])
        x = self.conv(x)
        x = F.relu(x)
        pooled = x.mean(axis=[2, 3])
        return self.dense(F.dropout(pooled, 0.25))


net = Net()
optimizer = paddle.optimizer.SGD(0.1, parameters=net.parameters())
for step in range(4):
    loss = F.mse_loss(net(paddle.to_tensor(images)), paddle.to_tensor(targets))
    optimizer.clear_grad()
    loss.backward()
    optimizer.step()
    print(f"step loss: {loss.item():.6f}")
