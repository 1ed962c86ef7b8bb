package io.freshet.connector.delta;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.freshet.core.port.LakeFiles;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Shows Delta Kernel one file of a lake, read-only, so that it needs no Hadoop file system. */
final class KernelFile implements FileIO, InputFile {
  /** Parquet seeks back and forth in small steps, so reads are served from one block. */
  private static final int BLOCK = 1 << 20;

  private final LakeFiles files;
  private final String path;
  private final FileStatus status;
  private byte[] block = new byte[0];
  private long blockStart;

  KernelFile(LakeFiles files, String path, FileStatus status) {
    this.files = files;
    this.path = path;
    this.status = status;
  }

  private void loadBlockAt(long position) {
    if (position >= blockStart && position < blockStart + block.length) {
      return;
    }
    long start = Math.min(position, Math.max(0, length() - BLOCK));
    try (LakeFiles.Content content =
        files.open(path, start).orElseThrow(FileNotFoundException::new)) {
      block = content.bytes().readNBytes(BLOCK);
      blockStart = start;
      if (position >= start + block.length) {
        throw new EOFException();
      }
    } catch (IOException e) {
      throw LogFolder.interrupted(path, e);
    }
  }

  private final class Reader extends SeekableInputStream {
    private long position;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long next) {
      position = next;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
      if (position < 0 || position >= length()) {
        return -1;
      }
      loadBlockAt(position);
      int from = (int) (position - blockStart);
      int count = Math.min(length, block.length - from);
      System.arraycopy(block, from, buffer, offset, count);
      position += count;
      return count;
    }

    @Override
    public void readFully(byte[] buffer, int offset, int length) throws IOException {
      if (readNBytes(buffer, offset, length) < length) {
        throw new EOFException(path);
      }
    }
  }

  @Override
  public SeekableInputStream newStream() {
    return new Reader();
  }

  @Override
  public long length() {
    return status.getSize();
  }

  @Override
  public String path() {
    return status.getPath();
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String from) {
    Iterator<FileStatus> one = List.of(status).iterator();
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return one.hasNext();
      }

      @Override
      public FileStatus next() {
        return one.next();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public FileStatus getFileStatus(String name) {
    return status;
  }

  @Override
  public String resolvePath(String name) {
    return name;
  }

  @Override
  public InputFile newInputFile(String name, long size) {
    return this;
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String name) {
    throw LogFolder.readOnly();
  }

  @Override
  public OutputFile newOutputFile(String name) {
    throw LogFolder.readOnly();
  }

  @Override
  public boolean delete(String name) {
    throw LogFolder.readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw LogFolder.readOnly();
  }
}
