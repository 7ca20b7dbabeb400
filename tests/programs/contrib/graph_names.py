import logging

from tensorflow.python.ops import control_flow_ops
from tensorflow.python.training import moving_averages

# Scopes and collections.
with tf.variable_op_scope([], None, "block") as scope:
    print(isinstance(scope, tf.VariableScope), scope.name)
    weight = tf.get_variable("weight", [2], regularizer=tf.no_regularizer)
    count = tf.get_local_variable("count", initializer=1.0)
with tf.op_scope([weight], None, "ops"), tf.colocate_with(weight):
    twice = tf.multiply(weight, 2.0, name="twice")
    with tf.init_scope():
        average = tf.Variable([0.0, 0.0], trainable=False, name="average")
print(twice.op.name, average.name, isinstance(twice, tf.Tensor), isinstance(twice.op, tf.Operation))
print(twice.graph is tf.get_default_graph(), tf.losses.get_regularization_losses(), [v.name for v in tf.local_variables()])
tf.add_to_collection("first", 1)
tf.add_to_collections(["first", tf.GraphKeys.MOVING_AVERAGE_VARIABLES], weight)
del tf.get_collection_ref("first")[0]
print([v.name for v in tf.get_collection("first") + tf.moving_average_variables()])

# Sessions.
options = tf.OptimizerOptions(opt_level=tf.OptimizerOptions.L0)
sess = tf.InteractiveSession(config=tf.ConfigProto(graph_options=tf.GraphOptions(optimizer_options=options)))
print(tf.get_default_session() is sess, sess.run(tf.is_variable_initialized(weight)))
try:
    sess.run(tf.assert_variables_initialized())
except tf.errors.FailedPreconditionError:
    print("not initialized")
sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
sess.run(weight.assign([1.0, 2.0]), options=tf.RunOptions(trace_level=tf.RunOptions.NO_TRACE))
print(sess.run(tf.is_variable_initialized(weight)))
update = moving_averages.assign_moving_average(average, twice, 0.9, zero_debias=False)
after = control_flow_ops.with_dependencies([update], tf.Print(twice, [twice], first_n=0))
(slope,) = tf.gradients(twice * weight, weight, aggregation_method=tf.AggregationMethod.EXPERIMENTAL_TREE)
show("values", after.eval(), after.eval(), average.eval(), slope.eval())
show("sparse", tf.sparse.to_dense(tf.sparse.SparseTensor([[0, 1]], weight[:1], [1, 3])).eval())

# Queues and readers.
with open("records", "wb") as file:
    file.write(b"#abcdef")
padding = tf.PaddingFIFOQueue(4, tf.int32, [[None]])
sess.run(padding.enqueue([[1, 2]]))
sess.run(padding.enqueue([[3]]))
show("padded", sess.run(padding.dequeue_many(2)))
mixing = tf.RandomShuffleQueue(3, 0, tf.int32, [[]])
tf.train.add_queue_runner(tf.train.QueueRunner(mixing, [mixing.enqueue(5)]))
produced = tf.train.input_producer([[1, 2], [3, 4]], shuffle=False).dequeue()
_, whole = tf.WholeFileReader().read(tf.train.string_input_producer(["records"]))
_, part = tf.FixedLengthRecordReader(3, header_bytes=1).read(tf.train.string_input_producer(["records"]))
coordinator = tf.train.Coordinator()
threads = tf.train.start_queue_runners(sess, coordinator)
for _ in range(2):
    print(*sess.run([mixing.dequeue(), produced, whole, part]))
coordinator.request_stop()
coordinator.join(threads)
records = tf.data.FixedLengthRecordDataset("records", 2, header_bytes=1).map(lambda text: tf.decode_raw(text, tf.uint8))
print(tf.data.get_output_types(records) == tf.uint8, tf.data.get_output_shapes(tf.data.Dataset.range(4).batch(2)).as_list())
print(sess.run(records.make_one_shot_iterator().get_next()))
sess.close()

# Files and messages.
for kind in (tf.python_io.TFRecordCompressionType.GZIP, tf.python_io.TFRecordCompressionType.ZLIB):
    with tf.python_io.TFRecordWriter("packed", tf.python_io.TFRecordOptions(kind)) as writer:
        writer.write(b"record")
    print(*tf.python_io.tf_record_iterator("packed", tf.python_io.TFRecordOptions(kind)))
histogram = tf.HistogramProto(min=1.0, num=2.0, bucket=[2.0], bucket_limit=[3.0])
event = tf.Event(step=3, summary=tf.Summary(value=[tf.Summary.Value(tag="spread", histo=histogram)]))
print(event.SerializeToString().hex())

# Flags and logging.
tf.flags.DEFINE_integer("steps", 3, "")
tf.flags.DEFINE_float("rate", 1, "")
tf.flags.DEFINE_boolean("train", True, "")
tf.flags.DEFINE_enum("mode", "a", ["a", "b"], "")
tf.flags.DEFINE_list("sizes", "1,2", "")
tf.flags.DEFINE_multi_string("tag", None, "")
tf.flags.DEFINE_multi_integer("seed", 7, "")
tf.flags.DEFINE_multi_float("scale", [0.5], "")
tf.flags.mark_flags_as_required(["tag"])
flags = tf.flags.FLAGS
try:
    tf.app.run(lambda rest: print(rest), "main --mode=b --tag x --tag=y --notrain --scale=2 file".split())
except SystemExit:
    print(flags.steps, flags.rate, flags.train, flags.mode, flags.sizes, flags.tag, flags.seed, flags.scale)
for name in "steps rate train mode sizes tag seed scale".split():
    delattr(flags, name)


class Printer(logging.Handler):
    def emit(self, record):
        print(record.levelname, record.getMessage())


printer, before = Printer(), tf.compat.v1.logging.get_verbosity()
logging.getLogger("tensorflow").addHandler(printer)
for level in (tf.compat.v1.logging.DEBUG, tf.compat.v1.logging.WARN, tf.compat.v1.logging.ERROR, tf.compat.v1.logging.FATAL):
    tf.compat.v1.logging.set_verbosity(level)
    tf.compat.v1.logging.debug("at %d", tf.compat.v1.logging.get_verbosity())
    tf.compat.v1.logging.info("news")
    tf.compat.v1.logging.warning("doubt")
    tf.compat.v1.logging.error("fault")
    tf.compat.v1.logging.fatal("end")
    tf.compat.v1.logging.log(tf.compat.v1.logging.WARN, "by level")
    tf.compat.v1.logging.log_if(tf.compat.v1.logging.ERROR, "on condition", level == tf.compat.v1.logging.WARN)
tf.compat.v1.logging.set_verbosity(before)
logging.getLogger("tensorflow").removeHandler(printer)
