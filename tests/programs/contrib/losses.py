logits = tf.get_variable("logits", [4, 3])
odds, classes = tf.sigmoid(logits), tf.constant([2, 0, 1, 1])
hot, rows = tf.one_hot(classes, 3), tf.constant([0.5, 0.0, 2.0, 1.0])
column, how = rows[:, None], tf.losses.Reduction
outputs = [
    ("absolute", tf.losses.absolute_difference(hot, logits, column)),
    ("squared", tf.losses.mean_squared_error(labels=hot, predictions=logits)),
    ("cosine", tf.losses.cosine_distance(hot, logits, 1, column)),
    ("hinge", tf.losses.hinge_loss(hot, logits, reduction=how.SUM)),
    ("huber", tf.losses.huber_loss(hot, logits, column, 0.5, reduction=how.MEAN)),
    ("log", tf.losses.log_loss(hot, odds, column, reduction=how.SUM_OVER_BATCH_SIZE)),
    ("pairwise", tf.losses.mean_pairwise_squared_error(hot, logits, 0.5)),
    ("sigmoid", tf.losses.sigmoid_cross_entropy(hot, logits, label_smoothing=0.2)),
    ("softmax", tf.losses.softmax_cross_entropy(hot * odds, logits, rows, 0.1)),
    ("sparse", tf.losses.sparse_softmax_cross_entropy(classes[:, None], logits, column)),
    ("each", tf.losses.compute_weighted_loss(logits, column, loss_collection=None, reduction=how.NONE)),
    ("nothing", tf.losses.mean_squared_error(hot, logits, 0.0)),
    ("slim softmax", tf.contrib.slim.losses.softmax_cross_entropy(logits, hot, rows)),
    ("slim sparse", tf.contrib.losses.sparse_softmax_cross_entropy(logits, classes)),
    ("slim sigmoid", tf.contrib.losses.sigmoid_cross_entropy(logits, hot, rows)),
    ("slim squared", tf.contrib.losses.mean_squared_error(logits, hot, rows)),
    ("slim absolute", tf.contrib.losses.absolute_difference(logits, hot)),
    ("slim log", tf.contrib.losses.log_loss(odds, hot)),
]
with tf.name_scope("tower") as tower:
    tf.losses.add_loss(tf.reduce_sum(odds))
report(outputs + [("total", tf.losses.get_total_loss())], {})
print(len(tf.losses.get_losses()), len(tf.losses.get_losses(tower)))

tf.reset_default_graph()
y, p, w = tf.placeholder(tf.int64, [None]), tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
guess, target = tf.cast(p > 0.5, tf.int32), tf.cast(y, tf.float32)
metrics = [
    tf.metrics.mean(p, w),
    tf.metrics.mean_tensor(tf.reshape(p, [2, 6])),
    tf.metrics.accuracy(y[:, None], guess, w),
    tf.metrics.accuracy(labels=y, predictions=guess, name="named"),
    tf.metrics.precision(y, guess, w),
    tf.metrics.recall(y, guess),
    tf.metrics.true_positives(y, guess),
    tf.metrics.true_negatives(y, guess, w),
    tf.metrics.false_positives(y, guess),
    tf.metrics.false_negatives(y, guess),
    tf.metrics.auc(y, p, w),
    tf.metrics.auc(y, p, curve="PR", num_thresholds=7),
    tf.metrics.auc(y, p, curve="PR", summation_method="careful_interpolation"),
    tf.metrics.auc(y, p, summation_method="minoring", thresholds=[0.6, 0.3]),
    tf.metrics.precision_at_thresholds(y, p, [0.2, 0.7]),
    tf.metrics.recall_at_thresholds(y, p, [0.2, 0.7], w),
    tf.metrics.mean_absolute_error(target, p),
    tf.metrics.mean_squared_error(target, p, w),
    tf.metrics.root_mean_squared_error(target, p),
    tf.metrics.percentage_below(p, 0.3),
    tf.metrics.mean_iou(y, guess, 3, w),
    tf.metrics.mean_per_class_accuracy(y, guess, 3),
    tf.contrib.metrics.f1_score(y, p),
    tf.contrib.metrics.streaming_accuracy(guess, y),
    tf.contrib.metrics.streaming_auc(p, y),
    tf.contrib.metrics.streaming_precision(guess, y),
    tf.contrib.metrics.streaming_recall(guess, y),
    tf.contrib.metrics.streaming_mean_squared_error(p, target),
]
values, updates = tf.contrib.metrics.aggregate_metric_map(dict(enumerate(metrics)))
names(tf.local_variables())
sess = started()
for _ in range(2):
    feed = {y: rng.randint(0, 2, 12), p: rng.uniform(size=12), w: rng.uniform(size=12)}
    updated = sess.run(updates, feed)
for place, value in sorted(sess.run(values).items()):
    show("metric %d" % place, value, updated[place])
show("batch", sess.run(tf.contrib.metrics.accuracy(guess, tf.cast(y, tf.int32), w), feed))
