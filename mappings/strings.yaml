version: 1

tf.strings.lower:
  support: plain.text.lower
  samples:
    - tf.strings.lower(["AÉb", "C"])
    - tf.strings.lower("AÉb", "utf-8")

tf.strings.upper:
  support: plain.text.upper
  samples:
    - tf.strings.upper(["aéB"])

tf.strings.strip:
  aliases: [tf.compat.v1.string_strip]
  support: plain.text.strip
  samples:
    - tf.strings.strip([" a b\n", ""])

tf.strings.join:
  aliases: [tf.compat.v1.string_join]
  support: plain.text.join as join_strings
  samples:
    - tf.strings.join([["a", "b"], "c"], "-")

tf.strings.reduce_join:
  support: plain.text.reduce_join
  samples:
    - tf.strings.reduce_join([["a", "b"], ["c", "d"]], separator=" ")
    - tf.strings.reduce_join([["a", "b"], ["c", "d"]], [0, 1])
    - tf.strings.reduce_join([["a", "b"], ["c", "d"]], -1, True)

tf.compat.v1.strings.reduce_join:
  aliases: [tf.compat.v1.reduce_join]
  renamed: {keep_dims: keepdims, reduction_indices: axis}
  support: plain.text.reduce_join
  samples:
    - tf.reduce_join([["a", "b"], ["c", "d"]], 0, keep_dims=True)

tf.strings.substr:
  aliases: [tf.compat.v1.substr]
  by_position: 3
  support: plain.text.substr
  samples:
    - tf.strings.substr(["héllo", "world"], [1, -2], [3, 5], unit="UTF8_CHAR")

tf.strings.regex_replace:
  aliases: [tf.compat.v1.regex_replace]
  support: plain.text.regex_replace
  samples:
    - tf.strings.regex_replace(["é, b$!\n", "ab"], r"([,$!])|\w$", r"<\0\1>")
    - tf.strings.regex_replace("abxd", "x*", "-")
    - tf.strings.regex_replace("aa", "a", "b", False)

tf.strings.regex_full_match:
  support: text_ops.regex_full_match
  returns: boolean
  samples:
    - tf.strings.regex_full_match(["a.jpg", "a.jpgs"], r".*\.jpg")

tf.strings.split:
  support: plain.text.split_string
  note: Only a single string can be split. A batch would be a RaggedTensor, and raises.
  samples:
    - tf.strings.split(" a  b c", maxsplit=1)
    - tf.strings.split("a//b", "/")

tf.compat.v1.strings.split:
  unsupported: Use tf.string_split for a SparseTensor, or Python's split on each string.

tf.compat.v1.string_split:
  renamed: {delimiter: sep}
  support: text_ops.string_split
  samples:
    - |
      tokens = tf.string_split(["a b,,c", "", "d"], delimiter=" ,")
      tokens.indices, tokens.values, tokens.dense_shape
    - tf.string_split(["ab", "c"], "").values
    - tf.string_split(["a  b", ""], skip_empty=False).values

tf.strings.unicode_split:
  support: plain.text.unicode_split
  note: Only a single string can be split. A batch would be a RaggedTensor, and raises.
  samples:
    - tf.strings.unicode_split("hé", "UTF-8")

tf.strings.length:
  by_position: 1
  support: text_ops.string_length
  returns: int32
  samples:
    - tf.strings.length(["é", "abc"]), tf.strings.length("é", unit="UTF8_CHAR")

tf.strings.to_number:
  aliases: [tf.compat.v1.string_to_number]
  renamed: {string_tensor: input}
  support: text_ops.to_number
  samples:
    - tf.strings.to_number(["1.5", " -2e3"]), tf.strings.to_number("7", tf.int64)

tf.strings.as_string:
  aliases: [tf.as_string, tf.dtypes.as_string]
  support: text_ops.as_string
  gradient: false
  samples:
    - tf.as_string(real(2), precision=3), tf.as_string(whole(3), width=3, fill="0"), tf.as_string([True])
    - tf.as_string(real(2), 2, scientific=True), tf.as_string([1.5, 3.0, 1e-7])

tf.strings.to_hash_bucket_fast:
  aliases: [tf.compat.v1.string_to_hash_bucket_fast]
  support: text_ops.to_hash_bucket_fast
  returns: int64
  samples:
    - tf.strings.to_hash_bucket_fast([("porter é" * 30)[:size] for size in range(200)], 1000003)

tf.strings.to_hash_bucket:
  aliases: [tf.strings.to_hash_bucket_strong, tf.compat.v1.string_to_hash_bucket, tf.compat.v1.string_to_hash_bucket_strong]
  unsupported: Only to_hash_bucket_fast has TensorFlow's buckets. Switch to it, and train again.

tf.strings.*:
  unsupported: Neither target has string tensors. Use Python's string methods before the data becomes a tensor.

tf.lookup.StaticHashTable:
  support: text_ops.StaticHashTable
  samples:
    - |
      table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [7, 8]), -1)
      table.lookup(tf.constant([["b", "c"]])), table.size()

tf.lookup.KeyValueTensorInitializer:
  support: plain.lookup_tables.KeyValueTensorInitializer
  samples:
    - tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer([1, 2], ["a", "b"]), "?")[index(3, 4)]

tf.lookup.StaticVocabularyTable:
  support: text_ops.StaticVocabularyTable
  samples:
    - |
      words = tf.lookup.KeyValueTensorInitializer(["a", "b"], [0, 1], value_dtype=tf.int64)
      tf.lookup.StaticVocabularyTable(words, 50).lookup(tf.constant(["b", "c", "dog"]))

tf.lookup.TextFileInitializer:
  support: plain.lookup_tables.TextFileInitializer
  tested_in: tests/nn/test_runtime_names.py

tf.lookup.TextFileIndex:
  support: plain.lookup_tables.TextFileIndex
  samples:
    - tf.lookup.TextFileIndex.WHOLE_LINE, tf.lookup.TextFileIndex.LINE_NUMBER

tf.lookup.*:
  unsupported: Only the static tables are ported. Use a Python dict.

tf.compat.as_bytes:
  support: plain.text.as_bytes
  samples:
    - tf.compat.as_bytes("é") == b"\xc3\xa9"

tf.compat.as_text:
  aliases: [tf.compat.as_str]
  support: plain.text.as_text
  samples:
    - tf.compat.as_str(b"\xc3\xa9") == "é"

tf.compat.as_str_any:
  support: plain.text.as_str_any
  samples:
    - tf.compat.as_str_any(3) + tf.compat.as_str_any(b"a") == "3a"
