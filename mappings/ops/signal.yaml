version: 1

tf.signal.fft:
  aliases: [tf.compat.v1.fft, tf.compat.v1.spectral.fft]
  signature: "input: tensor, name=None"
  returns: like(input)
  native: xp.fft.fft(input)
  samples:
    - tf.abs(tf.signal.fft(tf.complex(real(2, 4), real(2, 4))))

tf.signal.ifft:
  aliases: [tf.compat.v1.ifft, tf.compat.v1.spectral.ifft]
  signature: "input: tensor, name=None"
  returns: like(input)
  native: xp.fft.ifft(input)
  samples:
    - tf.abs(tf.signal.ifft(tf.complex(real(2, 4), real(2, 4))))

tf.signal.rfft:
  aliases: [tf.compat.v1.spectral.rfft]
  support: fourier.rfft
  samples:
    - tf.abs(tf.signal.rfft(real(2, 4)))
    - code: tf.signal.rfft(real(2, 4), [5])
      gradient: TensorFlow's has another shape than the input

tf.signal.irfft:
  aliases: [tf.compat.v1.spectral.irfft]
  support: fourier.irfft
  samples:
    - tf.signal.irfft(tf.signal.rfft(real(2, 4)))
    - code: tf.signal.irfft(tf.signal.rfft(real(2, 4), [5]), [5])
      gradient: TensorFlow's has another shape than the input

tf.signal.fft2d:
  aliases: [tf.compat.v1.fft2d, tf.compat.v1.spectral.fft2d]
  signature: "input: tensor, name=None"
  returns: like(input)
  native: xp.fft.fft2(input)
  samples:
    - tf.abs(tf.signal.fft2d(tf.complex(real(2, 3, 4), real(2, 3, 4))))

tf.signal.ifft2d:
  aliases: [tf.compat.v1.ifft2d, tf.compat.v1.spectral.ifft2d]
  signature: "input: tensor, name=None"
  returns: like(input)
  native: xp.fft.ifft2(input)
  samples:
    - tf.abs(tf.signal.ifft2d(tf.complex(real(2, 3, 4), real(2, 3, 4))))

tf.signal.rfft2d:
  aliases: [tf.compat.v1.spectral.rfft2d]
  support: fourier.rfft2d
  samples:
    - tf.abs(tf.signal.rfft2d(real(2, 3, 4)))
    - code: tf.signal.rfft2d(real(2, 3, 4), [2, 6])
      gradient: TensorFlow's has another shape than the input

tf.signal.irfft2d:
  aliases: [tf.compat.v1.spectral.irfft2d]
  support: fourier.irfft2d
  samples:
    - tf.signal.irfft2d(tf.signal.rfft2d(real(2, 3, 4)))
    - code: tf.signal.irfft2d(tf.signal.rfft2d(real(2, 3, 4), [2, 6]), [2, 6])
      gradient: TensorFlow's has another shape than the input

tf.signal.fft3d:
  aliases: [tf.compat.v1.fft3d, tf.compat.v1.spectral.fft3d]
  signature: "input: tensor, name=None"
  returns: like(input)
  native:
    - torch: torch.fft.fftn(input, dim=(-3, -2, -1))
      paddle: paddle.fft.fftn(input, axes=(-3, -2, -1))
  samples:
    - tf.abs(tf.signal.fft3d(tf.complex(real(2, 3, 4), real(2, 3, 4))))

tf.signal.ifft3d:
  aliases: [tf.compat.v1.ifft3d, tf.compat.v1.spectral.ifft3d]
  signature: "input: tensor, name=None"
  returns: like(input)
  native:
    - torch: torch.fft.ifftn(input, dim=(-3, -2, -1))
      paddle: paddle.fft.ifftn(input, axes=(-3, -2, -1))
  samples:
    - tf.abs(tf.signal.ifft3d(tf.complex(real(2, 3, 4), real(2, 3, 4))))

tf.signal.rfft3d:
  aliases: [tf.compat.v1.spectral.rfft3d]
  support: fourier.rfft3d
  samples:
    - code: tf.signal.rfft3d(real(2, 3, 4))
      gradient: TensorFlow has none
    - code: tf.signal.rfft3d(real(2, 3, 4), [3, 2, 4])
      gradient: TensorFlow's has another shape than the input

tf.signal.irfft3d:
  aliases: [tf.compat.v1.spectral.irfft3d]
  support: fourier.irfft3d
  samples:
    - code: tf.signal.irfft3d(tf.signal.rfft3d(real(2, 3, 4)))
      gradient: TensorFlow has none
    - code: tf.signal.irfft3d(tf.signal.rfft3d(real(2, 3, 4), [3, 2, 4]), [3, 2, 4])
      gradient: TensorFlow's has another shape than the input

tf.signal.fftshift:
  returns: like(x)
  support: fourier.fftshift
  samples:
    - tf.signal.fftshift(real(2, 3)), tf.signal.fftshift(real(2, 3, 4), 1)

tf.signal.ifftshift:
  returns: like(x)
  support: fourier.ifftshift
  samples:
    - tf.signal.ifftshift(real(2, 3)), tf.signal.ifftshift(real(2, 3, 4), 1)

tf.signal.dct:
  aliases: [tf.compat.v1.spectral.dct]
  returns: floating(input)
  support: fourier.dct
  samples:
    - tf.signal.dct(real(2, 5)), tf.signal.dct(real(5), 1), tf.signal.dct(real(5), 3, 4), tf.signal.dct(real(5), 4, n=6)
    - tf.signal.dct(real(5), norm="ortho"), tf.signal.dct(real(5), 3, norm="ortho"), tf.signal.dct(real(5), 4, norm="ortho")

tf.signal.idct:
  aliases: [tf.compat.v1.spectral.idct]
  returns: floating(input)
  support: fourier.idct
  samples:
    - tf.signal.idct(real(2, 5)), tf.signal.idct(real(5), 3, norm="ortho")

tf.signal.hann_window:
  returns: typed(dtype, float32)
  support: spectrograms.hann_window
  gradient: false
  samples:
    - tf.signal.hann_window(6), tf.signal.hann_window(5), tf.signal.hann_window(1), tf.signal.hann_window(6, False, tf.float64)

tf.signal.hamming_window:
  returns: typed(dtype, float32)
  support: spectrograms.hamming_window
  gradient: false
  samples:
    - tf.signal.hamming_window(6), tf.signal.hamming_window(5), tf.signal.hamming_window(1), tf.signal.hamming_window(6, False, tf.float64)

tf.signal.kaiser_window:
  returns: typed(dtype, float32)
  support: spectrograms.kaiser_window
  gradient: false
  samples:
    - tf.signal.kaiser_window(6), tf.signal.kaiser_window(7, beta=4.0)

tf.signal.kaiser_bessel_derived_window:
  returns: typed(dtype, float32)
  support: spectrograms.kaiser_bessel_derived_window
  gradient: false
  samples:
    - tf.signal.kaiser_bessel_derived_window(6), tf.signal.kaiser_bessel_derived_window(7, beta=4.0)

tf.signal.vorbis_window:
  returns: typed(dtype, float32)
  support: spectrograms.vorbis_window
  gradient: false
  samples:
    - tf.signal.vorbis_window(6), tf.signal.vorbis_window(7)

tf.signal.frame:
  returns: like(signal)
  support: spectrograms.frame
  samples:
    - tf.signal.frame(real(2, 9), 4, 2), tf.signal.frame(real(7, 2), 3, 2, pad_end=True, pad_value=1.5, axis=0)

tf.signal.overlap_and_add:
  returns: like(signal)
  support: spectrograms.overlap_and_add
  samples:
    - tf.signal.overlap_and_add(real(2, 3, 4), 3)

tf.signal.stft:
  support: spectrograms.stft
  samples:
    - tf.abs(tf.signal.stft(real(2, 16), 8, 4)), tf.abs(tf.signal.stft(real(10), 4, 3, window_fn=None, pad_end=True))
    - tf.abs(tf.signal.stft(real(16), 6, 4, window_fn=tf.signal.hamming_window))

tf.signal.inverse_stft:
  support: spectrograms.inverse_stft
  samples:
    - tf.signal.inverse_stft(tf.signal.stft(real(2, 16), 8, 4), 8, 4)

tf.signal.inverse_stft_window_fn:
  support: spectrograms.inverse_stft_window_fn
  gradient: false
  samples:
    - tf.signal.inverse_stft_window_fn(3)(8, dtype=tf.float32)

tf.signal.linear_to_mel_weight_matrix:
  returns: typed(dtype, float32)
  support: spectrograms.linear_to_mel_weight_matrix
  gradient: false
  samples:
    - tf.signal.linear_to_mel_weight_matrix(5, 17, 16000, 80.0, 7600.0)

tf.signal.mfccs_from_log_mel_spectrograms:
  returns: floating(log_mel_spectrograms)
  support: spectrograms.mfccs_from_log_mel_spectrograms
  samples:
    - tf.signal.mfccs_from_log_mel_spectrograms(real(2, 3, 4))

tf.signal.mdct:
  aliases: [tf.signal.inverse_mdct]
  unsupported: The modified DCT is not ported. Fold windowed frames from tf.signal.frame, and take their dct of type 4.

tf.signal.fftnd:
  aliases: [tf.signal.ifftnd, tf.signal.rfftnd, tf.signal.irfftnd]
  unsupported: Use the transform of a fixed rank, such as fft2d, or the target's fft.fftn.
