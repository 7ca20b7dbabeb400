import glob

train = tf.train


class Listener(train.CheckpointSaverListener):
    def after_save(self, session, step):
        print("saved", step)


class Stopper(train.SessionRunHook):
    def before_run(self, context):
        return train.SessionRunArgs(step)

    def after_run(self, context, values):
        print(isinstance(context, train.SessionRunContext), isinstance(values, train.SessionRunValues))
        if weight.eval(context.session) < 0.2:
            context.request_stop()


def tags(folder):
    events = [event for path in glob.glob(folder + "/events*") for event in train.summary_iterator(path)]
    return sorted((value.tag, event.step) for event in events for value in event.summary.value)


step, rate = train.create_global_step(), tf.placeholder(tf.float32, [])
weight = tf.Variable(1.0)
loss = weight * weight
update = train.GradientDescentOptimizer(rate).minimize(loss, step)
scalar = tf.summary.scalar("rate", rate)
sound, words = tf.summary.audio("sound", real(1, 8), 8000), tf.summary.text("words", tf.constant("hello"))
scaffold = train.Scaffold(init_fn=lambda _, sess: print("started"), saver=train.Saver(write_version=train.SaverDef.V2))
final = train.FinalOpsHook(weight)
hooks = [
    train.FeedFnHook(lambda: {rate: 0.2}),
    train.CheckpointSaverHook("saved", save_steps=3, scaffold=scaffold, listeners=[Listener()]),
    train.SummarySaverHook(save_steps=2, output_dir="summaries", summary_op=tf.summary.merge([scalar, sound, words])),
    train.StepCounterHook(every_n_steps=2, output_dir="speed"),
    train.LoggingTensorHook({"rate": rate}, every_n_iter=3, formatter=lambda found: print("%.2f" % found["rate"]) or ""),
    final,
    Stopper(),
]
with train.MonitoredSession(train.ChiefSessionCreator(scaffold), hooks) as sess:
    while not sess.should_stop():
        sess.run(update)
print("%.4f" % final.final_ops_values, sorted({tag.split("/")[0] for tag, _ in tags("summaries")}))

latest = train.latest_checkpoint("saved")
with train.SingularMonitoredSession(checkpoint_dir="saved") as sess:
    print("%.4f" % sess.raw_session().run(weight))
print(train.NewCheckpointReader(latest).get_tensor("global_step"), train.checkpoint_exists(latest))
train.update_checkpoint_state("saved", "saved/model.ckpt-3")
train.remove_checkpoint(latest)
print(train.latest_checkpoint("saved"), train.checkpoint_exists(latest))

timer = train.SecondOrStepTimer(every_steps=3)
timer.update_last_triggered_step(1)
print([timer.should_trigger_for_step(count) for count in range(1, 6)], timer.last_triggered_step())

tf.reset_default_graph()
diverged = tf.log(tf.Variable(-1.0))
try:
    with train.MonitoredSession(hooks=[train.NanTensorHook(diverged)]) as sess:
        sess.run(diverged)
except train.NanLossDuringTrainingError:
    print("diverged")
