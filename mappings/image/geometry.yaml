version: 1

tf.image.flip_left_right:
  signature: "image: tensor"
  native:
    - torch: torch.flip(image, [-2])
    - when: is_float(image)
      paddle: paddle.flip(image, axis=-2)
  support: image_geometry.flip_left_right
  returns: like(image)
  samples:
    - tf.image.flip_left_right(real(2, 3, 4, 2))
    - tf.image.flip_left_right(index(256, 4, 5, 3, dtype="uint8"))

tf.image.flip_up_down:
  signature: "image: tensor"
  native:
    - torch: torch.flip(image, [-3])
    - when: is_float(image)
      paddle: paddle.flip(image, axis=-3)
  support: image_geometry.flip_up_down
  returns: like(image)
  samples:
    - tf.image.flip_up_down(real(2, 3, 4, 2))
    - tf.image.flip_up_down(index(256, 4, 5, 3, dtype="uint8"))

tf.image.transpose:
  aliases: [tf.compat.v1.image.transpose_image]
  support: image_geometry.transpose_image
  returns: view(image)
  samples:
    - tf.image.transpose(real(2, 3, 4, 2))

tf.image.rot90:
  support: image_geometry.rot90
  returns: view(image)
  samples:
    - tf.image.rot90(real(2, 3, 4, 2))
    - tf.image.rot90(index(256, 4, 5, 3, dtype="uint8"), k=-1)

tf.image.crop_to_bounding_box:
  support: image_geometry.crop_to_bounding_box
  returns: view(image)
  samples:
    - tf.image.crop_to_bounding_box(real(5, 6, 2), 1, 2, 3, 4)

tf.image.pad_to_bounding_box:
  support: image_geometry.pad_to_bounding_box
  returns: view(image)
  samples:
    - tf.image.pad_to_bounding_box(real(2, 2, 3, 2), 1, 2, 4, 5)
    - tf.image.pad_to_bounding_box(index(256, 4, 5, 3, dtype="uint8"), 1, 0, 6, 6)

tf.image.central_crop:
  support: image_geometry.central_crop
  returns: view(image)
  samples:
    - tf.image.central_crop(real(9, 7, 2), 0.5)

tf.image.resize_with_crop_or_pad:
  aliases: [tf.compat.v1.image.resize_image_with_crop_or_pad]
  support: image_geometry.resize_with_crop_or_pad
  returns: view(image)
  samples:
    - tf.image.resize_with_crop_or_pad(real(6, 3, 2), 3, 6)

tf.image.extract_patches:
  aliases: [tf.compat.v1.image.extract_image_patches, tf.compat.v1.extract_image_patches]
  renamed: {ksizes: sizes}
  support: blocks.extract_patches
  returns: like(images)
  samples:
    - tf.image.extract_patches(real(1, 5, 6, 2), [1, 2, 3, 1], [1, 2, 1, 1], [1, 1, 2, 1], "SAME")

tf.image.extract_glimpse:
  unsupported: Slice the image, or use crop_and_resize.

tf.image.draw_bounding_boxes:
  unsupported: Draw on the host, with Pillow's ImageDraw or torchvision.utils.draw_bounding_boxes.
