"""Trains a strided batch-normalised CNN to tell horizontal, vertical and diagonal stripes apart."""
import numpy as np
import torch
from torch import nn

import port_support.torch as ps

if torch.cuda.is_available():
    torch.set_default_device("cuda")

H, W = 42, 34
EPOCHS = 4
rs = np.random.RandomState(3)


def stripes(count):
    rows, cols = np.mgrid[:H, :W]
    directions = [rows, cols, rows + cols]
    labels = rs.randint(0, 3, size=count)
    images = np.zeros((count, H, W, 2), dtype=np.float32)
    for i, label in enumerate(labels):
        phase = rs.uniform(0, np.pi)
        images[i, :, :, 0] = np.sin(0.9 * directions[label] + phase)
        images[i, :, :, 1] = np.cos(0.4 * directions[label] - phase)
    images += rs.normal(0, 0.4, images.shape).astype(np.float32)
    return images, labels


def fmt(a):
    return ' '.join('%.6f' % v for v in np.asarray(a).flatten())


net = ps.Sequential()
net.add(ps.Conv2D(6, (3, 3), strides=2, padding='same', use_bias=False, input_shape=(H, W, 2)))
net.add(ps.BatchNormalization(momentum=0.97))
net.add(nn.ReLU())
net.add(ps.MaxPooling2D(pool_size=(2, 2), padding='same'))
net.add(ps.Conv2D(8, 4, strides=(2, 2), padding='same', activation='tanh'))
net.add(ps.BatchNormalization())
net.add(ps.AveragePooling2D(3, strides=2))
net.add(nn.Flatten())
net.add(nn.Linear(2 * 2 * 8, 3))
for layer_ in net.modules():
    if isinstance(layer_, nn.Linear):
        nn.init.xavier_uniform_(layer_.weight)
        nn.init.zeros_(layer_.bias)

for layer in net.layers:
    shapes = [w.shape for w in layer.get_weights()]
    if isinstance(layer, ps.BatchNormalization):
        n = shapes[0]
        layer.set_weights([rs.uniform(0.8, 1.2, n), rs.normal(0, 0.1, n),
                           rs.normal(0, 0.1, n), rs.uniform(0.5, 1.5, n)])
    elif shapes:
        layer.set_weights([rs.normal(0, 0.2, s) for s in shapes])

train_x, train_y = stripes(84)
holdout_x, holdout_y = stripes(20)
train_ds = ps.Dataset.from_tensor_slices((train_x, train_y)).batch(32)

loss_object = ps.SparseCategoricalCrossentropy(from_logits=True)
optimizer = ps.SGD(learning_rate=0.01, momentum=0.9, params=net)
train_loss = ps.Mean(name='train_loss')
train_acc = ps.SparseCategoricalAccuracy(name='train_acc')


def train_step(images, labels):
    logits = net(images, training=True)
    loss = loss_object(labels, logits)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    train_loss(loss)
    train_acc(labels, logits)


print('output_shape: %d %d %d' % tuple(net.layers[-3].output.shape[1:]))
for epoch in range(EPOCHS):
    train_loss.reset_state()
    train_acc.reset_state()
    for images, labels in train_ds:
        train_step(images, labels)
    # inference mode, so this one goes through the moving statistics
    holdout_loss = loss_object(holdout_y, net(holdout_x, training=False))
    print('epoch_%d: %.6f %.6f %.6f' % (epoch + 1, train_loss.result(), train_acc.result(), holdout_loss.item()))

probs = torch.softmax(net(holdout_x[:3]), dim=-1).numpy(force=True)
print('probs:', fmt(probs))
bn = net.layers[1]
print('moving_mean:', fmt(bn.moving_mean.numpy(force=True).copy()))
print('moving_variance:', fmt(bn.moving_variance.numpy(force=True).copy()))
print('gamma:', fmt(bn.gamma.numpy(force=True).copy()))
print('conv_filter:', fmt(net.layers[0].get_weights()[0][:, :, 1, 2]))
print('dense_column:', fmt(net.layers[-1].get_weights()[0][::5, 0]))
