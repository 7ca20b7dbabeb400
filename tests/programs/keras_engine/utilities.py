"""Labels, texts, windows and images, as Keras 2 prepares them. The test gives an empty FOLDER."""

import os

import numpy as np
import tensorflow as tf
import keras
from keras.preprocessing import image, sequence, text

FOLDER = globals()["FOLDER"]
keras.utils.set_random_seed(7)


def show(*values):
    for value in map(np.asarray, values):
        print(value.dtype, value.shape, *("%.4f" % v for v in value.ravel()[:60]))


show(
    keras.utils.to_categorical([[1], [0]], 3),
    keras.utils.to_ordinal([2, 0]),
    keras.utils.normalize(np.eye(2) * [0, 2]),
)
ragged = [[1, 2, 3], [], [4]]
show(sequence.pad_sequences(ragged), sequence.pad_sequences(ragged, 2, "float32", "post", "post", -1))
show(sequence.make_sampling_table(4), *sequence.skipgrams([1, 0, 2, 3], 9, 2, categorical=True))
series = np.arange(12.0)
show(*sequence.TimeseriesGenerator(series, series, 4, 2, 2, reverse=True, batch_size=3)[1])
for batch in keras.utils.timeseries_dataset_from_array(
    series, series[3:], 3, 2, 2, 3, True, 1, start_index=1
):
    show(*(part.numpy() for part in batch))

texts = ["The cat, the hat!", "a cat sat", "dogs"]
for options in ({"num_words": 4, "oov_token": "?"}, {"char_level": True}, {"num_words": 3}):
    tokenizer = text.Tokenizer(**options)
    tokenizer.fit_on_texts(texts)
    tokenizer = text.tokenizer_from_json(tokenizer.to_json())
    coded = tokenizer.texts_to_sequences(["the new cat sat"])
    print(tokenizer.word_index, coded, tokenizer.sequences_to_texts(coded + [[1, 99]]))
    show(*(tokenizer.texts_to_matrix(texts, mode) for mode in ("binary", "count", "freq", "tfidf")))
print(text.text_to_word_sequence(texts[0]), text.hashing_trick(texts[0], 9, "md5"), text.one_hot(texts[1], 9))

pictures = np.random.uniform(0, 255, (6, 4, 5, 3)).astype("float32")
for number, picture in enumerate(pictures):
    os.makedirs(folder := os.path.join(FOLDER, "ba"[number % 2]), exist_ok=True)
    image.save_img(os.path.join(folder, f"{number}.png"), picture)
    with open(os.path.join(folder, f"{number}.txt"), "w") as file:
        file.write(f"text {number}")
show(
    image.img_to_array(
        image.load_img(
            os.path.join(folder, "5.png"), color_mode="grayscale", target_size=(2, 2), keep_aspect_ratio=True
        )
    )
)
for part in keras.utils.image_dataset_from_directory(
    FOLDER,
    label_mode="categorical",
    image_size=(2, 3),
    batch_size=3,
    seed=2,
    validation_split=0.4,
    subset="both",
):
    show(*(value.numpy() for batch in part for value in batch))
for words, labels in keras.utils.text_dataset_from_directory(FOLDER, label_mode="binary", shuffle=False):
    print(words.numpy().tolist(), labels.numpy().tolist())

augment = image.ImageDataGenerator(
    featurewise_std_normalization=True,
    rotation_range=20,
    width_shift_range=0.2,
    height_shift_range=2,
    shear_range=5,
    zoom_range=0.1,
    channel_shift_range=9,
    horizontal_flip=True,
    brightness_range=(0.5, 1),
    validation_split=0.34,
)
augment.fit(pictures)
flow = augment.flow(pictures, np.arange(6), batch_size=4, seed=3)
show(*next(flow), *next(flow), *flow[0])
files = image.ImageDataGenerator(rescale=1 / 255, validation_split=0.34).flow_from_directory(
    FOLDER, (2, 2), subset="training"
)
print(files.class_indices, files.filenames, len(files))
show(*next(files))

apps = keras.applications
for given in (pictures[0].copy(), tf.constant(pictures[0])):
    show(
        apps.vgg19.preprocess_input(given * 1),
        apps.xception.preprocess_input(given * 1),
        apps.densenet.preprocess_input(given * 1),
    )
