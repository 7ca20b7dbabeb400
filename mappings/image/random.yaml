version: 1

tf.image.random_flip_left_right:
  stateful: true
  support: image_random.random_flip_left_right
  returns: like(image)
  samples:
    - code: tf.image.random_flip_left_right(tf.zeros([9000, 2, 2, 1]) + real(2, 2, 1))[:, 0, 0]
      compare: distribution
    - tf.sort(tf.cast(tf.image.random_flip_left_right(index(256, 4, 5, 3, dtype="uint8")), tf.int32), 1)

tf.image.random_flip_up_down:
  stateful: true
  support: image_random.random_flip_up_down
  returns: like(image)
  samples:
    - code: tf.image.random_flip_up_down(tf.zeros([9000, 2, 2, 1]) + real(2, 2, 1))[:, 0, 0]
      compare: distribution
    - tf.sort(tf.cast(tf.image.random_flip_up_down(index(256, 4, 5, 3, dtype="uint8")), tf.int32), 0)

tf.image.random_brightness:
  stateful: true
  support: image_random.random_brightness
  returns: like(image)
  samples:
    - tf.image.random_brightness(unit(3, 3, 3), 1e-7)

tf.image.random_contrast:
  stateful: true
  support: image_random.random_contrast
  returns: like(image)
  samples:
    - tf.image.random_contrast(unit(3, 3, 3), 1.5, 1.5000001)

tf.image.random_hue:
  stateful: true
  support: image_random.random_hue
  returns: like(image)
  samples:
    - code: tf.image.random_hue(unit(3, 3, 3), 1e-8)
      gradient: TensorFlow has none.

tf.image.random_saturation:
  stateful: true
  support: image_random.random_saturation
  returns: like(image)
  samples:
    - code: tf.image.random_saturation(unit(3, 3, 3), 0.5, 0.5000001)
      gradient: TensorFlow has none.

tf.image.random_crop:
  aliases: [tf.compat.v1.random_crop]
  stateful: true
  support: image_random.random_crop
  returns: view(value)
  samples:
    - tf.image.random_crop(tf.zeros([5, 4, 3]) + real(3), [2, 2, 3])

tf.image.stateless_random_flip_left_right:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_flip_left_right
  returns: like(image)
  samples:
    - code: tf.image.stateless_random_flip_left_right(tf.zeros([9000, 2, 2, 1]) + real(2, 2, 1), [1, 2])[:, 0, 0]
      compare: distribution
    - tf.sort(tf.cast(tf.image.stateless_random_flip_left_right(index(256, 4, 5, 3, dtype="uint8"), [1, 2]), tf.int32), 1)

tf.image.stateless_random_flip_up_down:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_flip_up_down
  returns: like(image)
  samples:
    - code: tf.image.stateless_random_flip_up_down(tf.zeros([9000, 2, 2, 1]) + real(2, 2, 1), [1, 2])[:, 0, 0]
      compare: distribution
    - tf.sort(tf.cast(tf.image.stateless_random_flip_up_down(index(256, 4, 5, 3, dtype="uint8"), [1, 2]), tf.int32), 0)

tf.image.stateless_random_brightness:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_brightness
  returns: like(image)
  samples:
    - tf.image.stateless_random_brightness(unit(3, 3, 3), 1e-7, [1, 2])

tf.image.stateless_random_contrast:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_contrast
  returns: like(image)
  samples:
    - tf.image.stateless_random_contrast(unit(3, 3, 3), 1.5, 1.5000001, [1, 2])

tf.image.stateless_random_hue:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_hue
  returns: like(image)
  samples:
    - code: tf.image.stateless_random_hue(unit(3, 3, 3), 1e-8, [1, 2])
      gradient: TensorFlow has none.

tf.image.stateless_random_saturation:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_saturation
  returns: like(image)
  samples:
    - code: tf.image.stateless_random_saturation(unit(3, 3, 3), 0.5, 0.5000001, [1, 2])
      gradient: TensorFlow has none.

tf.image.stateless_random_crop:
  note: The same seed gives the same numbers, but not the ones that TensorFlow gives.
  support: image_random.stateless_random_crop
  returns: view(value)
  samples:
    - tf.image.stateless_random_crop(tf.zeros([5, 4, 3]) + real(3), [2, 2, 3], [1, 2])

tf.image.sample_distorted_bounding_box:
  stateful: true
  gradient: false
  support: image_random.sample_distorted_bounding_box
  samples:
    - tf.image.sample_distorted_bounding_box([10, 20, 3], [[[0.0, 0.0, 1.0, 1.0]]], 1, 1.0, area_range=[0.1, 0.2])
    - code: tf.image.sample_distorted_bounding_box([40, 30, 3], [[[0.1, 0.2, 0.5, 0.9]]], 1)
      compare: shape

tf.compat.v1.image.sample_distorted_bounding_box:
  signature: "image_size, bounding_boxes, seed=None, seed2: ignored = None, min_object_covered=0.1, aspect_ratio_range=None, area_range=None, max_attempts=None, use_image_if_no_bounding_boxes=None, name=None"
  stateful: true
  gradient: false
  support: image_random.sample_distorted_bounding_box
  samples:
    - code: tf.image.sample_distorted_bounding_box([40, 30, 3], [[[0.1, 0.2, 0.5, 0.9]]], 1, 2, 0.3)
      compare: shape
