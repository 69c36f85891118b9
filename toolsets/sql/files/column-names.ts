// What a column's name says of its values.

export const DATE_NAME = /(^|_)(date|datum|day|due|start|end)(_|$)|(_at|_on|ed|date)$/;
/** Unlike `paid` or `end`, these name no amount. */
export const SURE_DATE_NAME = /(^|_)date(_|$)|(datum|timestamp|datetime|_at)$/;
export const CODE_NAME =
  /(^|_)(id|no|nr|sku|zip|plz|phone|tel|account|version|section|ean\d*|upc|gtin|isbn|serial|tracking|ip|address)$|(code|_number)$/;
export const DURATION_NAME = /duration|elapsed|spent|length|dauer/;
export const HOURS_NAME = /(^|_)(hours|hrs|stunden)(_|$)/;
export const MINUTES_NAME = /(^|_)(minutes|mins|minuten|mm_ss)(_|$)/;
export const PERIOD_NAME = /^(year|quarter|month|week|day)$/;
