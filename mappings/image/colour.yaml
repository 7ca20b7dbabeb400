version: 1

tf.image.convert_image_dtype:
  signature: "image: tensor, dtype: dtype, saturate=False, name=None"
  returns: typed(dtype)
  native:
    - when: is_uint8(image) and is_float32(dtype)
      torch: image.to(dtype) * (1 / 255)
      paddle: image.astype(dtype) * (1 / 255)
  support: image_colour.convert_image_dtype
  samples:
    - tf.image.convert_image_dtype(index(256, 4, 5, 3, dtype="uint8"), tf.float32)
    - tf.image.convert_image_dtype(real(3, 3, 1), tf.uint8, saturate=True)
    - tf.image.convert_image_dtype(unit(3, 3, 1), tf.uint8)
    - tf.image.convert_image_dtype(index(256, 4, 5, 3, dtype="uint8"), tf.int16)
    - tf.image.convert_image_dtype(index(32000, 3, 3, 1, dtype="int16"), tf.uint8)

tf.image.adjust_brightness:
  support: image_colour.adjust_brightness
  returns: like(image)
  samples:
    - tf.image.adjust_brightness(unit(3, 3, 3), 0.3)
    - tf.image.adjust_brightness(index(256, 4, 5, 3, dtype="uint8"), -0.2)

tf.image.adjust_contrast:
  support: image_colour.adjust_contrast
  returns: like(images)
  samples:
    - tf.image.adjust_contrast(unit(2, 3, 3, 3), 1.7)
    - tf.image.adjust_contrast(index(256, 4, 5, 3, dtype="uint8"), 2.0)

tf.image.adjust_gamma:
  support: image_colour.adjust_gamma
  returns: like(image)
  samples:
    - tf.image.adjust_gamma(unit(3, 3, 3), 0.4, 2)

tf.image.adjust_hue:
  support: image_colour.adjust_hue
  returns: like(image)
  samples:
    - code: tf.image.adjust_hue(real(4, 4, 3), -0.3)
      gradient: TensorFlow has none.
    - tf.image.adjust_hue(index(256, 4, 5, 3, dtype="uint8"), 0.21)

tf.image.adjust_saturation:
  support: image_colour.adjust_saturation
  returns: like(image)
  samples:
    - code: tf.image.adjust_saturation(unit(4, 4, 3), 1.6)
      gradient: TensorFlow has none.
    - code: tf.image.adjust_saturation(real(4, 4, 3), 0.6)
      gradient: TensorFlow has none.

tf.image.rgb_to_hsv:
  support: image_colour.rgb_to_hsv
  returns: floating(images)
  samples:
    - tf.image.rgb_to_hsv(unit(4, 4, 3))
    - tf.image.rgb_to_hsv([[0.0, 0.0, 0.0], [0.5, 0.5, 0.5], [0.5, 0.5, 0.1]])

tf.image.hsv_to_rgb:
  support: image_colour.hsv_to_rgb
  returns: floating(images)
  samples:
    - code: tf.image.hsv_to_rgb(unit(4, 4, 3))
      gradient: TensorFlow has none.

tf.image.rgb_to_grayscale:
  support: image_colour.rgb_to_grayscale
  returns: like(images)
  samples:
    - tf.image.rgb_to_grayscale(unit(2, 2, 3))
    - tf.image.rgb_to_grayscale(index(256, 4, 5, 3, dtype="uint8"))

tf.image.grayscale_to_rgb:
  support: image_colour.grayscale_to_rgb
  returns: like(images)
  samples:
    - tf.image.grayscale_to_rgb(unit(2, 2, 1))

tf.image.rgb_to_yiq:
  support: image_colour.rgb_to_yiq
  returns: floating(images)
  samples:
    - tf.image.rgb_to_yiq(unit(2, 2, 3))

tf.image.yiq_to_rgb:
  support: image_colour.yiq_to_rgb
  returns: floating(images)
  samples:
    - tf.image.yiq_to_rgb(unit(2, 2, 3))

tf.image.rgb_to_yuv:
  support: image_colour.rgb_to_yuv
  returns: floating(images)
  samples:
    - tf.image.rgb_to_yuv(unit(2, 2, 3))

tf.image.yuv_to_rgb:
  support: image_colour.yuv_to_rgb
  returns: floating(images)
  samples:
    - tf.image.yuv_to_rgb(unit(2, 2, 3))

tf.image.per_image_standardization:
  support: image_colour.per_image_standardization
  returns: float32
  samples:
    - tf.image.per_image_standardization(real(2, 3, 3, 2))
    - tf.image.per_image_standardization(unit(2, 2, 1) * 0.01)
    - tf.image.per_image_standardization(index(256, 4, 5, 3, dtype="uint8"))

tf.image.adjust_jpeg_quality:
  aliases: [tf.image.random_jpeg_quality, tf.image.stateless_random_jpeg_quality]
  unsupported: The result depends on the JPEG library. Encode and decode the image with Pillow.
