import gzip
import os

from tensorflow.contrib import learn
from tensorflow.examples.tutorials.mnist import input_data

loc, raw = tf.get_variable("loc", [2, 3]), tf.get_variable("raw", [3])
kinds = tf.distributions
normal, flat = kinds.Normal(loc, tf.exp(raw)), kinds.Uniform(raw - 1, 2.0)
joint = tf.contrib.distributions.MultivariateNormalDiag(loc, tf.exp(raw))
coin, die, point = kinds.Bernoulli(loc), kinds.Categorical(probs=tf.nn.softmax(loc)), real(2, 3) * 0.3
outputs = [
    ("normal", normal.log_prob(point) + normal.cdf(0.2) + normal.quantile(0.3) + normal.entropy() * normal.variance()),
    ("normal kl", kinds.kl_divergence(normal, kinds.Normal(0.0, 2.0)) + normal.mode()),
    ("joint", joint.prob(point) + joint.cross_entropy(tf.contrib.distributions.MultivariateNormalDiag(raw))),
    ("uniform", flat.log_prob(point) + flat.cdf(point) + flat.entropy() + flat.mean() * flat.stddev()),
    ("coin", coin.log_prob([0, 1, 1]) + coin.entropy() + coin.kl_divergence(kinds.Bernoulli(probs=0.3)) + coin.variance()),
    ("die", die.prob([2, 0]) + die.entropy() + die.kl_divergence(kinds.Categorical(raw)) + tf.cast(die.mode(), tf.float32)),
]
sess = report(outputs, {})
for one in (normal, flat, coin):
    draws, mean = sess.run([one.sample(8000), one.mean()])
    print(draws.shape, draws.dtype, np.abs(draws.mean(0) - mean).max() < 0.12)
draws, odds = sess.run([die.sample([4000, 2]), die.probs])
print(draws.shape, draws.dtype, np.abs((draws == 1).mean((0, 1)) - odds[:, 1]).max() < 0.04, sess.run(die.sample()).shape)

settings = tf.contrib.training.HParams(rate=0.1, sizes=[1, 2], fast=False, name="a")
settings.parse("rate=2,sizes=[3, 4,5],fast=true").parse_json('{"name": "b"}').add_hparam("depth", 3)
print(settings.to_json(sort_keys=True), settings.get("other", 7), "depth" in settings, settings.rate, settings)

texts = ["the cat's HTTPServer is well-fed, the end", "a cat is the cat"]
for least in (0, 1):
    learn.preprocessing.VocabularyProcessor(6, least).fit(texts).save("words")
    words = learn.preprocessing.VocabularyProcessor.restore("words")
    ids = list(words.transform(texts + ["new cat"]))
    print(np.array(ids).tolist(), len(words.vocabulary_), list(words.reverse(ids)))

os.mkdir("digits")
for part, count in (("train", 9), ("t10k", 3)):
    for kind, shape in (("images-idx3", (count, 2, 2)), ("labels-idx1", (count,))):
        with gzip.open("digits/%s-%s-ubyte.gz" % (part, kind), "wb") as file:
            file.write(np.array((2048 + len(shape),) + shape, ">u4").tobytes() + rng.randint(0, 10, shape).astype("u1").tobytes())
digits = input_data.read_data_sets("digits", one_hot=True, validation_size=2)
np.random.seed(1)
for _ in range(3):
    show("batch", *digits.train.next_batch(5))
print(digits.train.epochs_completed, digits.validation.num_examples, digits.test.images.dtype, digits.test.labels.dtype)

writer = tf.contrib.summary.create_file_writer("events")
step = tf.train.get_or_create_global_step()
with writer.as_default():
    tf.contrib.summary.scalar("unrecorded", 1.0)
    with tf.contrib.summary.record_summaries_every_n_global_steps(2):
        tf.contrib.summary.scalar("twice", tf.cast(step, tf.float32) * 2)
    with tf.contrib.summary.always_record_summaries():
        tf.contrib.summary.histogram("loc", loc)
    sess = started()
    sess.run(tf.contrib.summary.summary_writer_initializer_op())
    for count in range(3):
        step.load(count, sess)
        sess.run(tf.contrib.summary.all_summary_ops())
    sess.run(tf.contrib.summary.flush())
events = [event for name in os.listdir("events") for event in tf.train.summary_iterator("events/" + name)]
print(sorted((event.step, value.tag, value.simple_value) for event in events for value in event.summary.value))
