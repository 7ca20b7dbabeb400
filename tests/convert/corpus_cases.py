"""Small programs, each in a manner that real repositories are written in."""

CASES = {
    "fallback_spelling": """
def loss(logits, labels):
    try:
        return tf.nn.sigmoid_cross_entropy_with_logits(logits=logits, labels=labels)
    except TypeError:
        return tf.nn.sigmoid_cross_entropy_with_logits(logits=logits, targets=labels)
try:
    total = tf.sum_of_everything(tf.ones(3))
except AttributeError:
    total = tf.reduce_sum(tf.ones(3))
show(loss(tf.constant([0.5, -1.0]), tf.constant([1.0, 0.0])), total)
""",
    "asking_for_names": """
if "join_everything" in dir(tf):
    join = tf.join_everything
else:
    join = tf.concat
show(join([tf.ones(1), tf.zeros(2)], 0))
print(hasattr(tf, "version") and not hasattr(tf.math, "no_such_op"))
""",
    "module_among_custom_objects": """
with tf.keras.utils.custom_object_scope({"tf": tf, "twice": lambda x: 2 * x}):
    show(tf.keras.layers.Activation("twice")(tf.ones([1, 2])))
""",
    "name_inside_a_renamed_module": """
from tensorflow.python.ops import init_ops
from tensorflow.python.ops.init_ops import Ones
show(Ones()([2]), init_ops.Constant(3.0)([1]))
""",
    "switches": """
tf.debugging.set_log_device_placement(False)
tf.config.optimizer.set_experimental_options({})
tf.compat.v1.enable_resource_variables()
tf.summary.trace_on(graph=False)
tf.summary.trace_off()
@tf.autograph.experimental.do_not_convert
def double(x):
    return 2 * x
show(double(tf.ones(2)))
""",
    "sizes_for_numpy_and_stacked_sizes": """
def blank(rows, columns):
    return tf.constant(np.zeros((rows, columns)).reshape(columns, rows) + np.linspace(0, 1, num=rows))
sizes = {"blank": blank}
show(globals()["sizes"]["blank"](tf.constant(2), 3), tf.ones(tf.stack([len(sizes), 2])), tf.stack([1, 2]))
""",
    "extreme_of_an_empty_selection": """
x = tf.constant([[1.0, 2.0], [3.0, 4.0]])
nothing = tf.boolean_mask(x, tf.constant([False, False]))
show(tf.reduce_max(nothing, axis=0), tf.reduce_min(nothing, axis=0))
""",
    "layer_for_one_example": """
inputs = tf.keras.Input((3,))
model = tf.keras.Model(inputs, tf.keras.layers.Lambda(lambda x: tf.squeeze(x, axis=0)[None] * 2)(inputs))
show(model(tf.ones([1, 3])))
""",
    "second_derivative_of_a_product": """
w, x = tf.Variable([1.0, 2.0]), tf.Variable([[3.0], [4.0]])
with tf.GradientTape(persistent=True) as outer:
    with tf.GradientTape(persistent=True) as inner:
        linear, cubic = x * w, x * w * w * w
    slope, curved = inner.gradient(linear, w), inner.gradient(cubic, w)
print(outer.gradient(slope, w))
show(outer.gradient(slope, x), *outer.gradient(curved, [w, x]))
""",
    "images_cropped_to_fit": """
import os, tempfile
from PIL import Image
with tempfile.TemporaryDirectory() as folder:
    for name, shape in (("tall", (9, 4, 3)), ("wide", (3, 10, 3))):
        Image.fromarray(rng.randint(0, 255, shape).astype("uint8")).save(os.path.join(folder, name + ".png"))
    show(*tf.keras.utils.image_dataset_from_directory(
        folder, label_mode=None, image_size=(2, 3), shuffle=False, crop_to_aspect_ratio=True))
""",
    "backend_updates": """
K = tf.keras.backend
v = tf.Variable([1.0, 2.0])
K.update(v, v * 3)
K.update_add(v, [1.0, 1.0])
K.update_sub(v, [0.5, 0.0])
show(v, K.in_top_k(tf.constant([[0.1, 0.9], [0.8, 0.2]]), tf.constant([1, 1]), 1))
""",
    "images_from_a_table": """
import os, tempfile
import pandas as pd
from PIL import Image
with tempfile.TemporaryDirectory() as folder:
    names = [f"{n}.png" for n in range(5)]
    for name in names:
        Image.fromarray(rng.randint(0, 255, (2, 2, 3)).astype("uint8")).save(os.path.join(folder, name))
    os.mkdir(saved := os.path.join(folder, "saved"))
    table = pd.DataFrame({"file": names, "kind": list("babca"), "age": [1.5, 2, 3, 4, 5]}).astype({"file": object, "kind": object})
    maker = tf.keras.preprocessing.image.ImageDataGenerator(horizontal_flip=True, validation_split=0.2)
    for column, mode in (("kind", "categorical"), ("kind", "sparse"), ("age", "raw")):
        batches = maker.flow_from_dataframe(table, folder, "file", column, target_size=(2, 2), class_mode=mode,
                                            batch_size=3, seed=1, subset="training", save_to_dir=saved)
        show(*next(batches))
    next(maker.flow(np.ones((2, 2, 2, 3)), seed=2, save_to_dir=saved, save_prefix="a"))
    print(sorted(os.listdir(saved)))
""",
}

EINOPS = """
from einops import repeat
from einops.layers.tensorflow import Rearrange, Reduce
x = tf.Variable(rng.randint(0, 3, (2, 4, 4, 3)).astype("float32"))
patches = Rearrange("b (h p) (w q) c -> b (h w) (p q c)", p=2, q=2)
with tf.GradientTape() as tape:
    y = Reduce("b n (k c) -> c b", "max", k=4)(patches(x * 1.0))
    z = repeat(Reduce("c b -> b", "mean")(y), "b -> b 2")
show(y, z, tape.gradient(z, x))
"""

TWO_BRANCHES = """
from tensorflow import keras
inputs = keras.Input((3,), name="x")
left, right = keras.layers.Dense(2, name="left")(inputs), keras.layers.Dense(2, name="right")(inputs)
model = keras.Model(inputs, keras.layers.Add(name="sum")([left, right]))
"""
