// render.html: the page in which `cachewalk render` makes PNG, GIF and MP4.
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import { InputError } from '../engine/errors.ts';
import type { Scenario } from '../engine/types.ts';
import { save } from '../player/save.ts';
import { exportFile } from './in-browser.ts';
import type { Format, PictureOptions } from './request.ts';

export interface RenderOrder {
  /** Without its data, which can be more than a browser takes in one message from its driver. */
  scenario: Scenario;
  /** Where the data is served. */
  dataAddress: string | undefined;
  format: Format;
  options: PictureOptions;
}

/** Starts the file's download, or else returns why the input is refused. */
export type RenderInPage = (order: RenderOrder) => Promise<string | undefined>;

const cachewalkRender: RenderInPage = async ({ scenario, dataAddress, format, options }) => {
  try {
    const data = dataAddress && (await (await fetch(dataAddress)).text());
    save(`picture.${format}`, await exportFile({ ...scenario, data }, format, options));
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
};

Object.assign(window, { cachewalkRender });
