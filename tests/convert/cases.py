"""Small programs, each about one way in which the same code means something else on the targets."""

PRELUDE = """\
import numpy as np
import tensorflow as tf
rng = np.random.RandomState(0)
def show(*values):
    for value in values:
        array = np.asarray(value)
        print(array.dtype, array.shape, *["%.6f" % v for v in array.ravel()])
"""

NAMES = {
    "import_forms": """
import tensorflow
import tensorflow.nn
import tensorflow.math as tm
from tensorflow import nn, linalg as la
from tensorflow.math import exp as e, log
import os, tensorflow as other
T = tensorflow
M = T.math
A, B = T.math, T.nn
C, two = T.math, 2.0
show(A.abs(B.relu(C.sqrt(two))))
x = T.constant([1.0, 2.0])
show(e(x), log(x), nn.softmax(x), la.norm(x), tm.sqrt(x), M.square(x), other.abs(-x), tensorflow.nn.relu(x))
print(os.sep)
""",
    "static_values": """
w = tf.Variable(3.0)
print(tf.get_static_value(w), tf.get_static_value([1, 2]), tf.get_static_value(None))
show(tf.get_static_value(w * 2), tf.get_static_value(tf.constant([1, 2]), partial=True))
""",
    "sums_of_shapes": """
a, b = tf.ones([2, 3]), tf.ones([4])
print((a.shape + b.shape).as_list(), (a.shape[:1] + (5,)).rank, (b.shape + a.shape + b.shape[1:]).as_list())
show(tf.zeros(b.shape + a.shape[:1]), tf.reshape(a, (1,) + a.shape))
""",
    "custom_gradient_of_one_input_at_a_time": """
@tf.custom_gradient
def product(x, y):
    return x * tf.cast(y, x.dtype), lambda up: (up * 2, tf.cast(tf.reduce_sum(up * x), y.dtype))
x, y = tf.constant([2.0, 5.0]), tf.constant(3.0, tf.float64)
with tf.GradientTape(persistent=True) as tape:
    tape.watch([x, y])
    z = product(x, y)
show(tape.gradient(z, x), tape.gradient(z, y), *tape.gradient(z, [x, y]))
""",
    "minimize_with_loss_scaling": """
w = tf.Variable([1.0, 2.0])
optimizer = tf.keras.mixed_precision.LossScaleOptimizer(tf.keras.optimizers.SGD(0.25))
optimizer.minimize(lambda: w**2, var_list=[w])
with tf.GradientTape() as tape:
    loss = tf.reduce_sum(w**3)
optimizer.minimize(loss, [w], tape=tape)
optimizer.minimize(lambda: w * 1e36, [w])  # the scaled gradient overflows, so the step is skipped
show(w)
print(float(optimizer.loss_scale))
""",
    "star_import": """
from tensorflow.math import *
x = tf.constant([1.0, -2.0])
show(reduce_sum(abs(x)), sigmoid(x), maximum(x, 0.5))
""",
    "import_in_function_and_try": """
try:
    import tensorflow.compat.v2 as v2
except ImportError:
    v2 = None
def f(x):
    from tensorflow import math
    return math.tanh(x) + v2.ones(2)
show(f(tf.zeros(2)))
""",
    "shadowed_names": """
torch, paddle, F, nn, ps, math = 1.0, 2.0, 3.0, 4.0, 5.0, 6.0
w = tf.Variable([1.0, -1.0])
show(tf.nn.gelu(w) * torch + F + nn + ps + paddle + math, tf.nn.leaky_relu(w))
""",
    "parameter_shadows_tf": """
class Fake:
    def exp(self, x):
        return x + 100
def f(tf, x):
    return tf.exp(x)
show(f(Fake(), 1), tf.exp(0.0))
""",
    "functions_as_values": """
import functools
table = {"leaky": tf.nn.leaky_relu, "tanh": tf.tanh, "soft": tf.nn.softmax, "sum": tf.reduce_sum}
x = rng.randn(2, 3).astype("float32")
for name in sorted(table):
    show(table[name](x))
show(*map(tf.exp, [x, x * 2]))
show(functools.reduce(tf.add, [x, x, x]), functools.partial(tf.reduce_mean, axis=1)(x))
show(getattr(tf.nn, "elu")(x))
""",
    "unpacked_arguments": """
x = tf.constant([[1.0, 2.0], [3.0, 4.0]])
options = dict(axis=0, keepdims=True)
pair = (x, x)
show(tf.reduce_sum(x, **options), tf.matmul(*pair), tf.exp(*[x]), tf.concat([*pair, x], 0))
""",
    "arguments_once_and_in_order": """
def noisy(label, value):
    print(label)
    return tf.constant(value)
show(tf.maximum(noisy("a", [1.0]), noisy("b", [2.0])))
show(tf.subtract(y=noisy("y", [1.0]), x=noisy("x", [5.0])))
show(tf.math.squared_difference(noisy("c", [1.0]), noisy("d", [3.0])), tf.nn.l2_loss(noisy("e", [2.0])))
""",
    "precedence": """
a, b = tf.constant([1.0, 2.0]), tf.constant([3.0, 5.0])
show(tf.subtract(a, b - a), tf.multiply(a + b, b) ** 2, -tf.add(a, b), 2 / tf.multiply(a, b))
show(tf.add(a, b)[0], tf.cast(a if a[0] > 5 else b, tf.int32), tf.pow(-a, 2.0), 2 ** tf.subtract(a, b))
show(tf.add(a *
            b,  # first
            a))
print(f"{tf.reduce_sum(tf.cast(a, 'float64')):.2f} {tf.reduce_max(b):.1f}")
""",
}

KINDS = {
    "numpy_on_either_side": """
w = tf.Variable([1.0, 2.0])
a = rng.randn(2)
show(a * w, w * a, a - w, w / a, a @ tf.reshape(w, [2, 1]) if False else w + [1, 2], (3, 4) * w, a < w)
show(np.float64(2) * w, w ** np.int64(2), np.mean(w), np.exp(w * 2), np.concatenate([w, w * 2]))
""",
    "either_kind_reaches_a_function": """
def mix(a, b):
    return a * b + 1
w = tf.Variable([1.0, 2.0])
show(mix(w, rng.randn(2)), mix(rng.randn(2), w), mix(rng.randn(2), 2), mix(2, 3))
""",
    "augmented_assignment": """
x = tf.constant([1.0, 2.0])
y = x
y += 1
holder = {"x": x}
holder["x"] *= 3
class Box: pass
box = Box()
box.x = x
box.x -= np.ones(2)
a = np.zeros(2, "float32")
b = a
b += 1
c = a
c += x
items = [1]
same = items
same += [2]
show(x, y, holder["x"], box.x, a, c, items)
""",
    "integers": """
i = tf.constant([7, -7])
show(i[0] // 2, 9 // i[0], tf.math.floordiv(i[0], 2))
show(i / 2, i // 2, i % 3, i / i, 3 / i, tf.reduce_sum(i), tf.reduce_mean(i), tf.range(3) * 2)
show(tf.shape(i)[0] * 2 + i, tf.argmax(i) + 1, tf.cast(tf.shape(i)[0], tf.float32), tf.size(i) / 4)
""",
    "negative_steps": """
x = tf.reshape(tf.range(12.0), [3, 4])
step = -2
show(x[::-1], x[:, ::-1], x[..., ::-1], x[2:0:-1, 1], x[None, ::step, 3::-1], x[::-1, ::-1])
show(tf.constant(np.arange(3.0)[::-1]))
""",
    "values_do_not_follow_updates": """
w = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
def first(v):
    return v[0]
kept = [w[0], tf.transpose(w), tf.reshape(w, [4]), tf.convert_to_tensor(w), tf.cast(w, tf.float32), first(w)]
kept += [tf.identity(w), w.read_value(), tf.stop_gradient(w), w.numpy(), tf.split(w, 2)[0], tf.unstack(w)[1]]
rows = [row for row in tf.convert_to_tensor(w)]
a, b = tf.unstack(w)
returned = w.assign_add(tf.ones([2, 2])) * 1
w.assign(w * 10)
show(*kept, *rows, a, b, returned)
""",
    "rows_of_a_variable_do_not_follow_updates": """
w = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
rows = [row for row in w] + list(w) + [*w] + [row for _, row in enumerate(w)]
first, second = w
for last in w:
    pass
w.assign_add(tf.ones([2, 2]))
show(*rows, first, second, last)
""",
    "variable_does_not_share_its_start": """
start = tf.constant([1.0, 2.0])
array = np.ones(2, "float32")
v, u, t = tf.Variable(start), tf.Variable(array), tf.Variable(tf.reshape(start, [2, 1]))
c = tf.constant(array)
twin = tf.Variable(v)
v.assign_add([1, 1])
u.assign_sub(start)
t.assign(t * 5)
array[0] = 9
show(start, array, c, v, u, twin)
""",
    "updates": """
w = tf.Variable(np.zeros((2, 3)), dtype=tf.float32)
count = tf.Variable(0)
flag = tf.Variable(False, trainable=False)
for p in [w]:
    p.assign_add(np.ones((2, 3)))
w[0, 1:].assign([5, 6])
w[1].assign(w[0] * 2)
count.assign_add(2); flag.assign(True)
square = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
square.assign(tf.transpose(square))
if count > 1: count.assign(count * 3)
show(w, count, flag, square, w.assign_sub(delta=tf.ones([2, 3])))
print(w.name, w.trainable, flag.trainable)
""",
    "shapes_and_dtypes": """
x = tf.ones([2, 3])
print(x.shape, x.shape[1:], x.shape.as_list(), x.get_shape().as_list(), x.shape.rank, x.shape.ndims, len(x))
print(x.shape == [2, 3], x.shape == (2, 3), x.shape != [3], x.shape.num_elements(), list(x.shape[:1] + [4]))
print(x.dtype == "float32", x.dtype == np.float32, x.dtype in (tf.int32, "float32"), x.dtype.name)
print(x.dtype.is_floating, tf.int32.max, x.dtype.as_numpy_dtype, x.shape[:1].concatenate([5]))
show(tf.zeros(x.shape[:1] + (2,)), tf.zeros(tf.shape(x)), tf.fill([tf.shape(x)[0]], 1.5), tf.shape(x)[0].numpy())
""",
    "printing": """
w = tf.Variable([1.5, 2.0], name="w")
s = tf.Variable(0.25)
x = w * 2
print(x, tf.constant(3), tf.ones([2, 2]))
print([x], {"s": s * 1}, w)
print("%s %.3f %d" % (x, s * 2, tf.constant(3)), "{} {:.2f}".format(x, s * 3), f"{x} {s.numpy():.1f} {x[0]}")
print(str(x), float(s), int(x[0]), round(float(x[0]), 1), x.numpy(), (s * 1).numpy(), [(s * 1).numpy()])
""",
    "through_containers_and_classes": """
import collections, dataclasses, typing
Pair = collections.namedtuple("Pair", "data weight")
@dataclasses.dataclass
class Config:
    scale: object
    shift: float = 1.0
class Row(typing.NamedTuple):
    a: object
    b: object
class Base:
    @property
    def doubled(self):
        return self.w * 2
class Model(Base):
    def __init__(self):
        self.w = tf.Variable([1.0, 2.0])
    @staticmethod
    def data():
        yield rng.randn(2)
m, queue = Model(), collections.deque()
pair = Pair(rng.randn(2), m.w)
queue.append(m.doubled)
a, b = Row(rng.randn(2), m.w)
show(pair.data * pair.weight, Config(rng.randn(2)).scale * m.doubled, next(Model.data()) * queue.pop(), a * b)
""",
    "globals_and_closures": """
scale = np.ones(2)
def rescale():
    global scale
    scale = tf.constant([2.0, 3.0])
def counter():
    total = np.zeros(2, "float32")
    def add(x):
        nonlocal total
        total = total + x
        return total
    return add
add = counter()
show(rng.randn(2) * scale)
rescale()
show(rng.randn(2) * scale, add(tf.Variable([1.0, 1.0])), add(np.ones(2)))
""",
    "tensors_into_arrays": """
w = tf.Variable([0.1, 0.9, 0.5])
out = np.zeros((2, 3))
out[0] = w * 2
table = np.arange(6.0).reshape(3, 2)
show(out, table[tf.argmax(w)], table[tf.argsort(w)[:1]], table.T.dot(w * 1))
""",
    "arrays_are_copies": """
import json
x, w = tf.constant([3.0, 1.0, 2.0]), tf.Variable([1.0, 2.0])
def zero(array):
    array[0] = 0
zero(x.numpy())
part = x.numpy()[1:].reshape(-1)
part += 5
x.numpy().sort()
np.random.RandomState(0).shuffle(x.numpy())
history = [w.numpy(), w.numpy()[:1]]
w.assign_add([1, 1])
total = tf.reduce_sum(x).numpy()
same = total
total += 1
show(x, part, *history, same, total)
print(round(tf.reduce_sum(x).numpy(), 1), [tf.reduce_max(x).numpy()], {tf.argmax(x).numpy(): 1}, json.dumps(1))
""",
    "loops_with_state": """
a, n = rng.randn(2), tf.constant(3)
_, x = tf.while_loop(lambda i, x: i < n, lambda i, x: (i + 1, a * x / 2), (0, tf.ones(2)))
i, y = tf.while_loop(lambda i, y: i < 2, lambda i, y: [i + 1, y * a], [0, tf.ones(2)])
show(x, y, i)
""",
    "tf_function": """
@tf.function
def bump(x):
    x += 1
    return x
@tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])
def double(x):
    return x * 2, 3
a = np.ones(2, "float32")
show(bump(a).numpy(), a, double(a)[1].numpy(), tf.function(tf.exp)(a))
""",
    "sequential_keeps_its_first_dtype": """
model = tf.keras.Sequential([tf.keras.layers.Rescaling(0.5), tf.keras.layers.Dense(1, kernel_initializer="ones")])
show(model(tf.constant([[1, 2]])), model(tf.constant([[1.75, 2.5]])))
""",
    "modules": """
class Scale(tf.Module):
    def __init__(self):
        self.w = tf.Variable(2.0)
    def __call__(self, x):
        return x * self.w
class Twice(Scale):
    def __call__(self, x):
        return super().__call__(super(Twice, self).__call__(x))
class Own(tf.Module):
    def forward(self, x):
        return x + 1
    def __call__(self, x):
        return self.forward(x) * 2
show(Twice()(np.ones(2)), Own()(tf.ones(1)), len(Twice().trainable_variables))
""",
}

TAPES = {
    "computed_before_the_tape": """
w = tf.Variable(3.0)
h = 2 * w
with tf.GradientTape() as tape:
    y = h * w
show(tape.gradient(y, w))
""",
    "computed_before_and_held_elsewhere": """
w = tf.Variable(3.0)
class Model:
    def prepare(self):
        self.h = 2 * w
    def loss(self):
        return self.h * w * cached
m, cached = Model(), w * w
m.prepare()
with tf.GradientTape() as tape:
    y = m.loss()
show(tape.gradient(y, w))
""",
    "flows_in_through_a_list": """
w = tf.Variable(3.0)
def step(parts):
    with tf.GradientTape() as tape:
        y = parts[0] * parts[1] * w
    return tape.gradient(y, w)
show(step([w * 2, w]))
""",
    "state_between_steps": """
w = tf.Variable(0.5)
for step in range(3):
    with tf.GradientTape() as tape:
        state = tf.tanh(w * (state if step else 1.0))
    w.assign_sub(0.1 * tape.gradient(state, w))
    show(w)
""",
    "conditionally_assigned": """
w = tf.Variable(3.0)
h = w * w
for fresh in (False, True):
    with tf.GradientTape() as tape:
        if fresh:
            h = w * 2
        y = h * w
    show(tape.gradient(y, w))
""",
    "persistent_and_unconnected": """
w, unused, frozen = tf.Variable([1.0, 2.0]), tf.Variable(1.0), tf.Variable(2.0, trainable=False)
with tf.GradientTape(persistent=True) as tape:
    y = w * w * frozen
    z = tf.exp(y)
show(tape.gradient(y, w), tape.gradient(z, {"w": w})["w"])
print(tape.gradient(y, [unused, frozen]))
""",
    "update_before_the_gradient": """
a, b = tf.Variable(2.0), tf.Variable(3.0)
with tf.GradientTape() as first, tf.GradientTape() as second:
    y = a * b * b * a
a.assign_sub(first.gradient(y, a))
show(second.gradient(y, b))
""",
    "update_inside_the_block": """
w, u = tf.Variable([1.0, 2.0]), tf.Variable([3.0, 4.0], trainable=False)
with tf.GradientTape() as tape:
    y = tf.reduce_sum(w * u)
    u.assign(u * 2)
show(tape.gradient(y, w), u)
""",
    "two_tapes_in_a_row": """
w = tf.Variable(2.0)
with tf.GradientTape() as first:
    a = w * w
with tf.GradientTape() as second:
    b = a * w
show(second.gradient(b, w), first.gradient(a, w))
""",
    "between_an_outer_and_an_inner_tape": """
w = tf.Variable(2.0)
def slope(h):
    with tf.GradientTape() as inner:
        y = h * w * w
    return inner.gradient(y, w)
with tf.GradientTape() as outer:
    g = slope(w * 3)
show(g, outer.gradient(g, w))
""",
    "watched_again_and_again": """
x = tf.constant([1.0, 2.0])
for _ in range(2):
    offset = x * 3
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x * offset
    show(tape.gradient(y, x))
""",
    "extended_after_the_block": """
w = tf.Variable(2.0)
with tf.GradientTape() as tape:
    y = w * w
y = y + w
print(tape.gradient(y, w))
""",
    "two_optimizers_share_a_graph": """
g, d = [tf.Variable([1.0, 2.0])], [tf.Variable([0.5, -1.0]), tf.Variable(9.0)]
g_opt = tf.keras.optimizers.Adam(0.1)
d_opt = tf.keras.optimizers.SGD(0.1, momentum=0.5)
for _ in range(3):
    with tf.GradientTape() as tape:
        d_loss = tf.square(g[0] * d[0] - 1)
    d_opt.apply_gradients(zip(tape.gradient(d_loss, d), d))
    with tf.GradientTape() as tape:
        g_loss = -tf.reduce_mean(g[0] * d[0])
    grads = tape.gradient(g_loss, g)
    g_opt.apply_gradients(zip(grads, g))
    show(*g, *d)
""",
    "nested_with_plain_parameters": """
w = tf.Variable(1.5)
x = tf.constant([1.0, 2.0])
for _ in range(2):
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            inner.watch(x)
            h = w * x
            y = tf.sin(h)
        slope, by_h = inner.gradient(y, [x, h])
        loss = tf.reduce_sum(slope * by_h)
    w.assign_sub(0.1 * outer.gradient(loss, w))
    show(w)
""",
    "penalty_with_an_update_pending": """
a, b = tf.Variable(rng.randn(2, 2).astype("f")), tf.Variable(rng.randn(2, 1).astype("f"))
with tf.GradientTape() as first, tf.GradientTape() as second:
    x = tf.tanh(a)
    with tf.GradientTape() as inner:
        inner.watch(x)
        y = tf.reshape(tf.nn.leaky_relu(x @ b + 1), [-1])
    loss = tf.reduce_mean(tf.norm(inner.gradient(y, x), axis=1) * y)
a.assign_sub(first.gradient(loss, a))
show(a, second.gradient(loss, b))
""",
    "closure_made_before_the_tape": """
w = tf.Variable(3.0)
def scaler():
    h = w * 2
    def scale(x):
        return x * h
    return scale
old = scaler()
with tf.GradientTape() as tape:
    y = old(w) + scaler()(w)
show(tape.gradient(y, w))
""",
    "source_is_not_watched": """
w = tf.Variable(2.0)
with tf.GradientTape() as tape:
    h = w * 3
    y = h * h
show(*tape.gradient(y, [h, w]))
""",
}

CASES = NAMES | KINDS | TAPES
