version: 1

tf.io.decode_raw:
  aliases: [tf.compat.v1.decode_raw]
  by_position: 3
  support: parsing.decode_raw
  renamed: {bytes: input_bytes}
  gradient: false
  samples:
    - tf.io.decode_raw([b"abcd", b"efgh"], tf.int16, little_endian=False)

tf.io.decode_csv:
  aliases: [tf.compat.v1.decode_csv]
  by_position: 4
  support: parsing.decode_csv
  gradient: false
  samples:
    - tf.io.decode_csv(["1,2.5", "3,"], [[0], [0.5]])

tf.io.serialize_tensor:
  aliases: [tf.compat.v1.serialize_tensor]
  gradient: false
  support: parsing.serialize_tensor
  tested_in: tests/data_io/test_decoding.py

tf.io.parse_tensor:
  aliases: [tf.compat.v1.parse_tensor]
  support: parsing.parse_tensor
  gradient: false
  samples:
    - tf.io.parse_tensor(tf.io.serialize_tensor(whole(2, 3)), tf.int32)

tf.io.encode_base64:
  aliases: [tf.compat.v1.encode_base64]
  gradient: false
  support: parsing.encode_base64
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_base64:
  aliases: [tf.compat.v1.decode_base64]
  gradient: false
  support: parsing.decode_base64
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_image:
  aliases: [tf.image.decode_image]
  note: >-
    JPEG pixels come from Pillow, and may differ from TensorFlow's default decoding by a few levels of
    255.
  gradient: false
  support: parsing.decode_image
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_png:
  aliases: [tf.image.decode_png]
  gradient: false
  support: parsing.decode_png
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_bmp:
  aliases: [tf.image.decode_bmp]
  gradient: false
  support: parsing.decode_bmp
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_gif:
  aliases: [tf.image.decode_gif]
  gradient: false
  support: parsing.decode_gif
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_jpeg:
  aliases: [tf.image.decode_jpeg]
  note: >-
    JPEG pixels come from Pillow, and may differ from TensorFlow's default decoding by a few levels of
    255.
  gradient: false
  support: parsing.decode_jpeg
  tested_in: tests/data_io/test_decoding.py

tf.io.decode_and_crop_jpeg:
  aliases: [tf.image.decode_and_crop_jpeg]
  note: >-
    JPEG pixels come from Pillow, and may differ from TensorFlow's default decoding by a few levels of
    255.
  gradient: false
  by_position: 3
  support: parsing.decode_and_crop_jpeg
  tested_in: tests/data_io/test_decoding.py

tf.io.extract_jpeg_shape:
  aliases: [tf.image.extract_jpeg_shape]
  gradient: false
  support: parsing.extract_jpeg_shape
  tested_in: tests/data_io/test_decoding.py

tf.io.is_jpeg:
  aliases: [tf.image.is_jpeg]
  gradient: false
  support: parsing.is_jpeg
  tested_in: tests/data_io/test_decoding.py

tf.io.encode_png:
  aliases: [tf.image.encode_png]
  gradient: false
  support: parsing.encode_png
  tested_in: tests/data_io/test_decoding.py

tf.io.encode_jpeg:
  aliases: [tf.image.encode_jpeg]
  gradient: false
  support: parsing.encode_jpeg
  tested_in: tests/data_io/test_decoding.py

tf.audio.decode_wav:
  gradient: false
  support: parsing.decode_wav
  tested_in: tests/data_io/test_decoding.py

tf.audio.encode_wav:
  gradient: false
  support: parsing.encode_wav
  tested_in: tests/data_io/test_decoding.py
