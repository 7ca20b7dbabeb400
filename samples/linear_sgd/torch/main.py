# -*- coding: utf-8 -*-
"""用逐样本随机梯度下降拟合 y = 2x，先用一次模型，再用二次模型。"""
import torch
from torch import nn

if torch.cuda.is_available():
    torch.set_default_device("cuda")

x_data = [1.0, 2.0, 3.0]
y_data = [2.0, 4.0, 6.0]
lr = 0.01  # 学习率

# 权重从 1 开始；Variable 默认就会被 tape 记录
w = nn.Parameter(torch.tensor([1.0]))


def forward(x):
    return x * w


def loss(x, y):
    # 单个样本的平方误差
    return (forward(x) - y) ** 2


print("before: %.6f" % forward(4).numpy(force=True)[0])

for epoch in range(100):
    for x, y in zip(x_data, y_data):
        l = loss(x, y)
        grad = torch.autograd.grad(l.sum(), w, allow_unused=True)[0]  # 每次都是新的梯度，不会累加
        if epoch == 0:
            print("grad at x=%d: %.6f" % (x, grad.item()))
        with torch.no_grad():
            w.sub_(lr * grad)  # 原地更新，写成 w = w - ... 就不再是变量了
    if epoch < 5 or epoch == 9:
        print("epoch %d: %.6f %.6f" % (epoch, l.numpy(force=True)[0], w.numpy(force=True).copy()[0]))

print("after: %.6f" % forward(4).numpy(force=True)[0])

# ---------- 换成二次模型 y = a*x^2 + b*x + c ----------
a, b, c = nn.Parameter(torch.tensor(0.5)), nn.Parameter(torch.tensor(1.0)), nn.Parameter(torch.tensor(1.0))


def quadratic(x):
    return a * x ** 2 + b * x + c


for epoch in range(100):
    total = 0
    for x, y in zip(x_data, y_data):
        l = torch.square(quadratic(x) - y)
        da, db, dc = torch.autograd.grad(l.sum(), [a, b, c], allow_unused=True)
        # 三种写法效果相同
        with torch.no_grad():
            a.sub_(lr * da)
            b.copy_(b - lr * db)
            c.add_(-lr * dc)
        total = total + l.detach()  # 累计这一轮的损失
    if epoch % 20 == 0:
        print("quadratic epoch %d: %.6f %.6f" % (epoch, float(total), float(da)))

print("coefficients: %.6f %.6f %.6f" % (a.item(), b.item(), c.item()))
print("quadratic after: %.6f" % quadratic(4.0).item())  # 预测 x = 4
