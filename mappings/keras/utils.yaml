version: 1

tf.keras.utils.to_categorical:
  support: plain.keras.arrays.to_categorical
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.to_ordinal:
  support: plain.keras.arrays.to_ordinal
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.normalize:
  support: plain.keras.arrays.normalize_array
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.pad_sequences:
  aliases: [tf.keras.preprocessing.sequence.pad_sequences]
  support: plain.keras.arrays.pad_sequences
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.PyDataset:
  aliases: [tf.keras.utils.Sequence]
  support: plain.keras.batches.PyDataset
  tested_in: tests/keras/test_programs.py

tf.keras.utils.pack_x_y_sample_weight:
  support: plain.keras.batches.pack_x_y_sample_weight
  tested_in: tests/convert/test_names.py

tf.keras.utils.unpack_x_y_sample_weight:
  support: plain.keras.batches.unpack_x_y_sample_weight
  tested_in: tests/convert/test_names.py

tf.keras.utils.Progbar:
  support: plain.keras.progress.Progbar
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.get_file:
  support: plain.keras.downloads.get_file
  stateful: true
  tested_in: tests/keras/test_datasets.py

tf.keras.utils.set_random_seed:
  support: keras.random.set_random_seed
  stateful: true
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.img_to_array:
  aliases: [tf.keras.preprocessing.image.img_to_array]
  support: plain.keras.images.img_to_array
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.array_to_img:
  aliases: [tf.keras.preprocessing.image.array_to_img]
  support: plain.keras.images.array_to_img
  tested_in: tests/convert/test_names.py

tf.keras.utils.load_img:
  aliases: [tf.keras.preprocessing.image.load_img]
  support: plain.keras.images.load_img
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.save_img:
  aliases: [tf.keras.preprocessing.image.save_img]
  support: plain.keras.images.save_img
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.timeseries_dataset_from_array:
  aliases: [tf.keras.preprocessing.timeseries_dataset_from_array]
  support: keras.sources.timeseries_dataset_from_array
  stateful: true
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.image_dataset_from_directory:
  aliases: [tf.keras.preprocessing.image_dataset_from_directory]
  support: keras.sources.image_dataset_from_directory
  stateful: true
  tested_in: tests/keras/test_utilities.py

tf.keras.utils.text_dataset_from_directory:
  aliases: [tf.keras.preprocessing.text_dataset_from_directory]
  support: keras.sources.text_dataset_from_directory
  stateful: true
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.image.ImageDataGenerator:
  support: plain.keras.image_batches.ImageDataGenerator
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.text.Tokenizer:
  support: plain.keras.text.Tokenizer
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.text.text_to_word_sequence:
  support: plain.keras.text.text_to_word_sequence
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.text.hashing_trick:
  support: plain.keras.text.hashing_trick
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.text.one_hot:
  support: plain.keras.text.hash_words
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.text.tokenizer_from_json:
  support: plain.keras.text.tokenizer_from_json
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.sequence.skipgrams:
  support: plain.keras.arrays.skipgrams
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.sequence.make_sampling_table:
  support: plain.keras.arrays.make_sampling_table
  tested_in: tests/keras/test_utilities.py

tf.keras.preprocessing.sequence.TimeseriesGenerator:
  support: plain.keras.arrays.TimeseriesGenerator
  tested_in: tests/keras/test_utilities.py

tf.keras.datasets.mnist.load_data:
  support: plain.keras.datasets.load_mnist
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.fashion_mnist.load_data:
  support: plain.keras.datasets.load_fashion_mnist
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.cifar10.load_data:
  support: plain.keras.datasets.load_cifar10
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.cifar100.load_data:
  support: plain.keras.datasets.load_cifar100
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.imdb.load_data:
  support: plain.keras.datasets.load_imdb
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.imdb.get_word_index:
  support: plain.keras.datasets.imdb_word_index
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.reuters.load_data:
  support: plain.keras.datasets.load_reuters
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.reuters.get_word_index:
  support: plain.keras.datasets.reuters_word_index
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.boston_housing.load_data:
  support: plain.keras.datasets.load_boston_housing
  tested_in: tests/keras/test_datasets.py

tf.keras.datasets.california_housing.load_data:
  support: plain.keras.datasets.load_california_housing
  tested_in: tests/keras/test_datasets.py

tf.keras.applications.imagenet_utils.preprocess_input:
  support: keras.sources.preprocess_input
  returns: same(x)
  tested_in: tests/keras/test_utilities.py

tf.keras.applications.vgg16.preprocess_input:
  aliases: [tf.keras.applications.vgg19.preprocess_input, tf.keras.applications.resnet.preprocess_input, tf.keras.applications.resnet50.preprocess_input]
  support: keras.sources.preprocess_caffe
  returns: same(x)
  tested_in: tests/keras/test_utilities.py

tf.keras.applications.inception_v3.preprocess_input:
  aliases: [tf.keras.applications.xception.preprocess_input, tf.keras.applications.inception_resnet_v2.preprocess_input, tf.keras.applications.mobilenet.preprocess_input, tf.keras.applications.mobilenet_v2.preprocess_input, tf.keras.applications.nasnet.preprocess_input, tf.keras.applications.resnet_v2.preprocess_input]
  support: keras.sources.preprocess_tf
  returns: same(x)
  tested_in: tests/keras/test_utilities.py

tf.keras.applications.densenet.preprocess_input:
  support: keras.sources.preprocess_torch
  returns: same(x)
  tested_in: tests/keras/test_utilities.py
