version: 1

tf.image.total_variation:
  support: image_measures.total_variation
  returns: like(images)
  samples:
    - tf.image.total_variation(real(2, 3, 4, 2))
    - tf.image.total_variation(whole(3, 4, 2))

tf.image.image_gradients:
  support: image_measures.image_gradients
  returns: (like(image), like(image))
  samples:
    - tf.image.image_gradients(real(2, 3, 4, 2))

tf.image.sobel_edges:
  support: image_measures.sobel_edges
  returns: floating(image)
  samples:
    - tf.image.sobel_edges(real(2, 3, 4, 2))

tf.image.psnr:
  support: image_measures.psnr
  returns: float32
  samples:
    - tf.image.psnr(unit(2, 3, 3, 2), unit(2, 3, 3, 2), 1.0)
    - tf.image.psnr(index(256, 4, 5, 3, dtype="uint8"), index(256, 4, 5, 3, dtype="uint8"), max_val=255)

tf.image.ssim:
  support: image_measures.ssim
  returns: float32
  samples:
    - tf.image.ssim(unit(2, 12, 11, 2), unit(2, 12, 11, 2), 1.0)
    - tf.image.ssim(unit(5, 5, 2), unit(5, 5, 2), 2.0, 4, 1.0, 0.02, 0.05, True)

tf.image.ssim_multiscale:
  support: image_measures.ssim_multiscale
  returns: float32
  samples:
    - |
      image = unit(2, 7, 8, 1)
      tf.image.ssim_multiscale(image, image + 0.2 * unit(2, 7, 8, 1), 1.0, (0.4, 0.6), filter_size=3)

tf.image.non_max_suppression:
  gradient: false
  support: image_measures.non_max_suppression
  returns: int32
  samples:
    - tf.image.non_max_suppression(unit(30, 4), unit(30), 10, 0.2, 0.3)

tf.image.non_max_suppression_with_scores:
  gradient: false
  support: image_measures.non_max_suppression_with_scores
  returns: (int32, Tensor)
  samples:
    - tf.image.non_max_suppression_with_scores(unit(30, 4), unit(30), 20, 0.2, 0.3, soft_nms_sigma=0.5)
    - tf.image.non_max_suppression_with_scores(unit(30, 4), unit(30), 20)

tf.image.combined_non_max_suppression:
  aliases: [tf.image.non_max_suppression_padded, tf.image.non_max_suppression_overlaps, tf.image.generate_bounding_box_proposals]
  unsupported: Call non_max_suppression for each image and class, and pad the results.
