import { type GuildSettings, SETTINGS } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";

export function readSettings({ store, scope }: UnitOfWork): Promise<GuildSettings> {
  return store.read(SETTINGS, scope.guildId);
}

export function updateSettings(
  unitOfWork: UnitOfWork,
  update: (previous: GuildSettings) => GuildSettings,
): Promise<GuildSettings> {
  return unitOfWork.withGuildLock(async () => {
    const record = await unitOfWork.store.load(SETTINGS, unitOfWork.scope.guildId, true);
    const settings = update(record.value);
    await unitOfWork.write(record.replace(settings));
    return settings;
  });
}
