import glob

tf.enable_eager_execution()
summary = tf.contrib.summary

writer = summary.create_file_writer("logs")
with writer.as_default():
    summary.initialize()
    with summary.always_record_summaries():
        summary.image("shown", np.abs(real(3, 4, 5, 1)), max_images=2, step=7)
    with summary.never_record_summaries():
        summary.scalar("hidden", 1.0, step=8)
writer.close()
for event in tf.train.summary_iterator(glob.glob("logs/*")[0]):
    for value in event.summary.value:
        print(event.step, value.tag, value.image.height, value.image.width)
