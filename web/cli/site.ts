// `cachewalk serve` and `cachewalk copy`: the static files, served or put into a site.
import { join } from 'node:path';
import { COMPILER_FILES, compilerFiles } from '../node/compiler-files.ts';
import { filesFolder } from '../node/host.ts';
import { LAB_HEADERS, serveFolder } from '../node/server.ts';
import { copyFiles, hasCompiler } from './copy.ts';
import { Options } from './options.ts';

const USUAL_PORT = 4280;

export async function serve(args: string[], folder = filesFolder): Promise<void> {
  const options = new Options(process.env.PORT ? ['--port', process.env.PORT, ...args] : args, [
    'port',
  ]);
  options.none();
  const port = options.number('port', 0, 65_535);
  const ports = port === undefined ? [USUAL_PORT, 0] : [Math.floor(port)];
  const { url } = await serveFolder(folder, ports, LAB_HEADERS, COMPILER_FILES);
  console.log(`Cachewalk's lab is at ${url}`);
}

export async function copy(args: string[]): Promise<void> {
  const options = new Options(args, ['compiler', 'force'], ['compiler', 'force']);
  const target = options.only('the folder to copy into, such as public/cachewalk');
  // A compiler that an earlier copy put there has to stay in step with the pages.
  const wanted = options.get('compiler') !== undefined || hasCompiler(target);
  const compiler = wanted ? await compilerFiles() : undefined;
  copyFiles(filesFolder, target, options.get('force') !== undefined, compiler);
  console.log(`Copied. Load ${join(target, 'cachewalk.js')} with <script type="module">.`);
}
