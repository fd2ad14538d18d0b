package dev.perk.schema;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/**
 * A long value in the data family: one Zstandard frame. The client compresses, so that the RPC, the
 * log and the memstore all carry the small form, and the servers need no codec.
 */
public final class Payload {
  private static final int FASTEST_LEVEL = 1;

  // Making a context costs more than compressing a few kilobytes.
  private static final BlockingQueue<ZstdCompressCtx> COMPRESSORS = new ArrayBlockingQueue<>(16);
  private static final BlockingQueue<ZstdDecompressCtx> EXPANDERS = new ArrayBlockingQueue<>(16);

  private Payload() {}

  public static byte[] encode(byte[] value) {
    ZstdCompressCtx spare = COMPRESSORS.poll();
    ZstdCompressCtx context = spare != null ? spare : new ZstdCompressCtx().setLevel(FASTEST_LEVEL);
    try {
      return context.compress(value);
    } finally {
      if (!COMPRESSORS.offer(context)) {
        context.close();
      }
    }
  }

  public static byte[] decode(byte[] payload) {
    ZstdDecompressCtx spare = EXPANDERS.poll();
    ZstdDecompressCtx context = spare != null ? spare : new ZstdDecompressCtx();
    try {
      return context.decompress(payload, Math.toIntExact(Zstd.getFrameContentSize(payload)));
    } finally {
      if (!EXPANDERS.offer(context)) {
        context.close();
      }
    }
  }
}
