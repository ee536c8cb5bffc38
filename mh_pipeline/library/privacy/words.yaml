# What `redact: true` knows besides its libraries. A change here changes redacted text, and so call keys and labels.

# Without the country code or a leading zero. Free-call numbers, and any with under seven digits, stay anyway.
crisis_numbers:
  United Kingdom: 3001233393 3003047000 3003300630
  Australia: 1300224636 1300659467 1800551800
  Spain: 717003717 914590050 914590055 911385385 934144848
  Latin America: 5552598121 1152751135 8003451435 6003607777
  China: 4001619995 1082951332 8008101117 4008211215 2162798990 2081899120 75525629459
  Hong Kong: 28960000 23892222 23820000

# Services and set phrases that hold a name.
phrases: [Trevor Project, Trevor Lifeline, Trevor Text, Teléfono de la Esperanza, Línea de la Vida, Mayo Clinic,
  Johns Hopkins, Virgin Mary, Virgen María, Jesus Christ, Holy Spirit, St John's Wort, St. John's Wort]

# Never taken for a name, unless someone gives it as their own.
not_names: >-
  january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday domingo
  god jesus jesús christ cristo allah buddha satan lucifer lord dios messiah christian bible
  claude gemini alexa siri chatgpt ai ia ok okay i mom mum dad mama papa mamá papá
  america américa asia africa europe india china canada australia england ireland israel kenya argentina colombia
  english spanish chinese french german irish american london paris york texas california florida
  lyrica allegra nami calm mind shout lifeline samaritans easter valentine judge captain queen handy haven

# The common Chinese family names, simplified and traditional. Those of the second list often begin ordinary words.
surnames: 王李张張刘劉陈陳杨楊赵趙吴吳孙孫徐朱郭罗羅郑鄭梁宋唐韩韓冯馮邓鄧曹彭肖蕭潘袁蔡蒋蔣杜魏吕呂丁沈姚卢盧崔谭譚廖贾賈韦韋邹鄒孟秦邱尹薛闫侯陶贺賀郝龚龔邵覃戴孔
surnames_or_words: 黄黃周胡何林高马馬谢謝许許曾田董余于叶葉苏蘇程任姜钟鍾陆陸汪范金石夏付方白熊江段雷龙龍史黎顾顧毛万萬钱錢严嚴武莫汤湯
not_chinese_names: >-
  张开 張開 张口 张嘴 张力 张扬 张望 张罗 陈述 陳述 陈旧 王子 王八 王八蛋 王者 孙子 孫子 孙女 孫女 李子 郑重 徐徐 罗列 杜绝 沈默 沈重
  沈迷 陶醉 唐突 孔子 孟子 贺卡 戴上 戴着 肖像 周末 周围 周一 周二 周三 周四 周五 周六 周日 谢谢 謝謝 谢谢你 謝謝你 白天 高兴 高興
