version: 1

tf.image.resize:
  support: resize.resize
  returns: Tensor
  samples:
    - tf.image.resize(unit(2, 7, 7, 2), [12, 4])
    - tf.image.resize(index(256, 5, 4, 3, dtype="uint8"), (1, 7))
    - tf.image.resize(unit(7, 7, 1), [12, 4], "nearest")
    - tf.image.resize(index(256, 5, 4, 3, dtype="uint8"), [7, 3], tf.image.ResizeMethod.NEAREST_NEIGHBOR)
    - tf.image.resize(unit(1, 7, 7, 1), [12, 4], method="bicubic")
    - code: tf.image.resize(unit(1, 7, 7, 1), [12, 4], "area")
      gradient: TensorFlow has none.
    - tf.image.resize(unit(6, 9, 1), [4, 4], preserve_aspect_ratio=True, antialias=True)
    - '[tf.image.resize(unit(7, 7, 1), [12, 3], method, antialias=True) for method in ("bicubic", "lanczos3", "gaussian")]'
    - '[tf.image.resize(unit(7, 7, 1), [12, 3], method) for method in ("lanczos5", "mitchellcubic")]'

tf.compat.v1.image.resize:
  aliases: [tf.compat.v1.image.resize_images]
  support: resize.resize_images
  returns: Tensor
  samples:
    - tf.image.resize_images(unit(1, 7, 7, 2), [12, 4])
    - tf.image.resize_images(unit(7, 7, 1), [12, 4], 1, True)
    - tf.image.resize_images(unit(7, 7, 1), [12, 4], tf.image.ResizeMethod.BICUBIC)
    - tf.image.resize_images(whole(3, 3, 1), [3, 3])

tf.compat.v1.image.resize_bilinear:
  signature: "images, size, align_corners=False, name=None, half_pixel_centers=False"
  support: resize.resize_bilinear
  returns: float32
  samples:
    - tf.image.resize_bilinear(unit(1, 7, 7, 2), [12, 4])
    - tf.image.resize_bilinear(unit(1, 7, 7, 2), [12, 4], True)
    - tf.image.resize_bilinear(unit(1, 7, 7, 2), [12, 4], half_pixel_centers=True)

tf.compat.v1.image.resize_bicubic:
  signature: "images, size, align_corners=False, name=None, half_pixel_centers=False"
  support: resize.resize_bicubic
  returns: float32
  samples:
    - tf.image.resize_bicubic(unit(1, 7, 7, 2), [12, 4])
    - tf.image.resize_bicubic(unit(1, 7, 7, 2), [12, 4], True)
    - tf.image.resize_bicubic(unit(1, 7, 7, 2), [12, 4], half_pixel_centers=True)

tf.compat.v1.image.resize_nearest_neighbor:
  signature: "images, size, align_corners=False, name=None, half_pixel_centers=False"
  support: resize.resize_nearest_neighbor
  returns: like(images)
  samples:
    - tf.image.resize_nearest_neighbor(unit(1, 7, 7, 2), [12, 4])
    - tf.image.resize_nearest_neighbor(unit(1, 7, 7, 2), [12, 4], True)
    - tf.image.resize_nearest_neighbor(unit(1, 7, 7, 2), [12, 4], half_pixel_centers=True)

tf.compat.v1.image.resize_area:
  support: resize.resize_area
  returns: float32
  samples:
    - code: tf.image.resize_area(unit(1, 7, 7, 2), [12, 4], True)
      gradient: TensorFlow has none.

tf.image.resize_with_pad:
  support: resize.resize_with_pad
  returns: Tensor
  samples:
    - tf.image.resize_with_pad(unit(4, 7, 2), 9, 9)

tf.compat.v1.image.resize_image_with_pad:
  support: resize.resize_image_with_pad
  returns: Tensor
  samples:
    - tf.image.resize_image_with_pad(unit(1, 7, 4, 2), 5, 6)

tf.image.crop_and_resize:
  renamed: {box_ind: box_indices}
  support: resize.crop_and_resize
  returns: float32
  samples:
    - tf.image.crop_and_resize(real(2, 5, 6, 2), given([[0.1, 0.23, 0.9, 1.3], [0.8, 0.7, 0.15, 0.1]], "float32"), [1, 0], [3, 4], extrapolation_value=7.0)
    - tf.image.crop_and_resize(real(1, 5, 6, 2), [[0.1, 0.2, 0.8, 0.9]], [0], [1, 3], "nearest")

tf.image.ResizeMethod.BILINEAR:
  value: '"bilinear"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.BILINEAR)

tf.image.ResizeMethod.NEAREST_NEIGHBOR:
  value: '"nearest"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.NEAREST_NEIGHBOR)

tf.image.ResizeMethod.BICUBIC:
  value: '"bicubic"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.BICUBIC)

tf.image.ResizeMethod.AREA:
  value: '"area"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.AREA)

tf.image.ResizeMethod.LANCZOS3:
  value: '"lanczos3"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.LANCZOS3)

tf.image.ResizeMethod.LANCZOS5:
  value: '"lanczos5"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.LANCZOS5)

tf.image.ResizeMethod.GAUSSIAN:
  value: '"gaussian"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.GAUSSIAN)

tf.image.ResizeMethod.MITCHELLCUBIC:
  value: '"mitchellcubic"'
  returns: str
  samples:
    - tf.image.resize(whole(3, 4, 1), [5, 2], tf.image.ResizeMethod.MITCHELLCUBIC)
