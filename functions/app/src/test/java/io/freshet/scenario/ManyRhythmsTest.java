package io.freshet.scenario;

import java.io.IOException;
import java.nio.file.Files;

class ManyRhythmsTest extends ManyRhythmsRig {
  @Override
  String createLake(String name) throws IOException {
    return "url: '" + Files.createDirectory(folder.resolve(name)) + "'";
  }
}
